# SPDX-License-Identifier: GPL-2.0
# The list of commands, and main().
uses := $(addprefix tools/pmemuctl/,calibrate config devices sweep doctor selftest predict stat pcl)
