# SPDX-License-Identifier: GPL-2.0
# Requests, replies and permissions. No other folder knows of netlink.
uses := kmod/target kmod/count
