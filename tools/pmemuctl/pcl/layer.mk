# SPDX-License-Identifier: GPL-2.0
# pmemuctl pcl: reads PCL's event lists, and checks them against a CPU.
uses := tools/pmemuctl/events
