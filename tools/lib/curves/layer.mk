# SPDX-License-Identifier: GPL-2.0
# Measured curves of latency against bandwidth, and other tools' files of them.
uses := tools/lib/device
