#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --count-kernel --watchdog
# kernels: 6.12
# debug: no
#
# cost.sh on the perf back end.

. tests/lab/delay/cost.sh
