# SPDX-License-Identifier: GPL-2.0
# pmemud: applies pmemu.conf, and keeps its rules.
uses := tools/lib/config tools/lib/trial
