# SPDX-License-Identifier: GPL-2.0
# Quartz's nvmemul.ini and statistics.
uses := tools/lib/config
