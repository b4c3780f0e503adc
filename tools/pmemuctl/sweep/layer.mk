# SPDX-License-Identifier: GPL-2.0
# pmemuctl sweep: many runs, their journal and their plot.
uses := tools/pmemuctl/target tools/pmemuctl/plot
