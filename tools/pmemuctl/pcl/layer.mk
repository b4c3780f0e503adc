# SPDX-License-Identifier: GPL-2.0
# pmemuctl pcl: PCL's event lists on today's CPUs.
uses := tools/pmemuctl/events
