# SPDX-License-Identifier: GPL-2.0
# pmemuctl stat: counts core and uncore events.
uses := tools/pmemuctl/pcl
