# SPDX-License-Identifier: GPL-2.0
# pmemuctl plot: figures, tables and a methods paragraph, from saved results.
uses := tools/pmemuctl/cli tools/lib/results
