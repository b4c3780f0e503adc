# SPDX-License-Identifier: GPL-2.0
# What Linux says of processes, cgroups, units and the machine.
uses := tools/lib/base arch/x86
