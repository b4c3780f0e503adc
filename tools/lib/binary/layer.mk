# SPDX-License-Identifier: GPL-2.0
# Programs' machine code: the files that a process runs, and the flushes in them.
uses := tools/lib/base
