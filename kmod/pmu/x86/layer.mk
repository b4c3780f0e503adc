# SPDX-License-Identifier: GPL-2.0
# The registers: what the core PMU has, and the uncore's boxes.
uses := arch/x86
