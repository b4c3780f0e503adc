# SPDX-License-Identifier: GPL-2.0
# The machine as the module and Linux see it together, and placement on it.
uses := tools/lib/sys tools/lib/netlink
