# SPDX-License-Identifier: GPL-2.0
# libnvmemul, which stands in for Quartz's library.
uses := tools/libpmemu tools/lib/quartz tools/lib/trial
