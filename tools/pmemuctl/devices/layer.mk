# SPDX-License-Identifier: GPL-2.0
# pmemuctl devices, which lists devices and makes new ones.
uses := tools/pmemuctl/cli tools/lib/curves
