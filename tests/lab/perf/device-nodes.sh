#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --watchdog --nodes 2 --cache-kernel
# kernels: 6.12
# when: full
#
# device/nodes.sh on the perf back end.

. tests/lab/device/nodes.sh
