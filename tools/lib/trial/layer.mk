# SPDX-License-Identifier: GPL-2.0
# Checks the counters before a start, on loops whose traffic is known, and times the routes.
uses := tools/lib/calibration tools/lib/device
