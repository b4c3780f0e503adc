# SPDX-License-Identifier: GPL-2.0
# pmemuctl doctor: what this machine can emulate, and what is in the way.
uses := tools/pmemuctl/target
