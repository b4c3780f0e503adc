# SPDX-License-Identifier: GPL-2.0
# The emulated memory, apart from any thread: its devices, their links, its nodes and mappings.
uses := kmod/pmu
