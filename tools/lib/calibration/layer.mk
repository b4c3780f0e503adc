# SPDX-License-Identifier: GPL-2.0
# Measures DRAM's latency, and stores it.
uses := tools/lib/host
