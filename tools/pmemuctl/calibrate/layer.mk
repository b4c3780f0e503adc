# SPDX-License-Identifier: GPL-2.0
# pmemuctl calibrate.
uses := tools/pmemuctl/target tools/lib/fit
