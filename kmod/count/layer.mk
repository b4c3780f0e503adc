# SPDX-License-Identifier: GPL-2.0
# Counting sessions, for pmemuctl stat.
uses := kmod/pmu kmod/task
