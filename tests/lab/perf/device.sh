#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --watchdog
# kernels: debug
# when: full
#
# device.sh on the perf back end.

. tests/lab/device/device.sh
