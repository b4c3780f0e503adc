# SPDX-License-Identifier: GPL-2.0
# Loading and unloading, and what older kernels lack.
uses := kmod/netlink
