# SPDX-License-Identifier: GPL-2.0
# pmemuctl config and pmemuctl devices.
uses := tools/pmemuctl/cli
