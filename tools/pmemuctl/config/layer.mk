# SPDX-License-Identifier: GPL-2.0
# pmemuctl config.
uses := tools/pmemuctl/cli
