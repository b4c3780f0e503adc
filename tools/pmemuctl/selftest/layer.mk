# SPDX-License-Identifier: GPL-2.0
# pmemuctl selftest: pmemu against known loops, on this machine.
uses := tools/pmemuctl/target
