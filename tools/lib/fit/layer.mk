# SPDX-License-Identifier: GPL-2.0
# Fits the unified model to this CPU, from small kernels on two nodes' memory.
uses := tools/lib/calibration
