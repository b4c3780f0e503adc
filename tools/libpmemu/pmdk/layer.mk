# SPDX-License-Identifier: GPL-2.0
# The shim that `pmemuctl run --pmdk` preloads in front of libpmem and libpmem2.
uses := tools/libpmemu
