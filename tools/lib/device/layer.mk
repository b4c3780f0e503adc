# SPDX-License-Identifier: GPL-2.0
# Devices as users spell them: figures, their units and their checks.
uses := tools/lib/base arch
