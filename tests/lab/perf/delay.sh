#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --watchdog
# kernels: 6.12
#
# delay.sh on the perf back end.

. tests/lab/delay/delay.sh
