#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu adl
# kernels: 6.1
# when: full
#
# Each type of core has its own stall per miss.

. tests/lab/lib/calibration.bash

sleeper
when_quiet pmemuctl start --json --latency 10us --pid "$pid"
check_json "the target gets the lab's figures" "${stdout:-$stderr}" \
	'.calibration | (.stall_per_miss_ns - 67 | fabs) < 4 and (.e_core.stall_per_miss_ns - 93 | fabs) < 5'

finish
