# SPDX-License-Identifier: GPL-2.0
# Curves of latency against bandwidth: measuring them, and reading other tools' files.
uses := tools/lib/calibration tools/lib/device
