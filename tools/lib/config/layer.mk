# SPDX-License-Identifier: GPL-2.0
# pmemu.conf and the presets.
uses := tools/lib/calibration tools/lib/device tools/lib/events tools/lib/report
