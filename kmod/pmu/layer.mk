# SPDX-License-Identifier: GPL-2.0
# The counters of all CPUs, through one of two back ends.
uses := kmod/pmu/x86
