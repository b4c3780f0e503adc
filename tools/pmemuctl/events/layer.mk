# SPDX-License-Identifier: GPL-2.0
# pmemuctl events: lists, decodes and compares event files.
uses := tools/pmemuctl/cli
