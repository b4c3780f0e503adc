# SPDX-License-Identifier: GPL-2.0
# pmemuctl devices.
uses := tools/pmemuctl/cli
