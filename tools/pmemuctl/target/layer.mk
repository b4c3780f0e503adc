# SPDX-License-Identifier: GPL-2.0
# The commands that start, change, show and stop targets.
uses := tools/pmemuctl/cli tools/lib/trial tools/lib/quartz tools/lib/binary
