# SPDX-License-Identifier: GPL-2.0
# Processes, cgroups, systemd's units and the machine, as Linux has them.
uses := tools/lib/base arch/x86
