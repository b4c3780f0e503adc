# SPDX-License-Identifier: GPL-2.0
# The vendors' event files, and what of them this machine can count.
uses := tools/lib/sys tools/lib/formula
