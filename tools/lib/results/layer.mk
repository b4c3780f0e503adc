# SPDX-License-Identifier: GPL-2.0
# What a sweep saves: the columns of a run, reading them back, and their statistics.
uses := tools/lib/device
