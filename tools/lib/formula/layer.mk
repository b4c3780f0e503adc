# SPDX-License-Identifier: GPL-2.0
# The formulas of perf's metrics.
uses := tools/lib/base
