# SPDX-License-Identifier: GPL-2.0
# libpmemu and the shim for settling. They load into users' programs, so they stay small.
uses := tools/lib/netlink tools/lib/binary
