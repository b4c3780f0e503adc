#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --watchdog
# kernels: 6.12
#
# delay.sh on the perf back end.

# shellcheck source=tests/lab/delay/delay.sh
. tests/lab/delay/delay.sh
