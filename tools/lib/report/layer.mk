# SPDX-License-Identifier: GPL-2.0
# A target's totals, as text and JSON.
uses := tools/lib/host tools/lib/device
