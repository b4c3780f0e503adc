# SPDX-License-Identifier: GPL-2.0
# What all commands share: options, output, and running a child.
uses := tools/lib/config
