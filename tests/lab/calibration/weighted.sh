#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu ivb
# kernels: 6.1
# when: full
#
# Without L3 stalls, the stall per miss is that of L2.

. tests/lab/lib/calibration.bash

sleeper
when_quiet pmemuctl start --json --latency 10us --pid "$pid"
check_json "the target gets the lab's figures" "${stdout:-$stderr}" \
	'.calibration | (.stall_per_miss_ns - 93 | fabs) < 5 and .e_core == null'

finish
