#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --watchdog
# kernels: 6.12
#
# device.sh on the perf back end.

# shellcheck source=tests/lab/device/device.sh
. tests/lab/device/device.sh
