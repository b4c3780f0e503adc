#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu zen3
# kernels: 6.1
# when: full
#
# Where no stall is counted, the latency stands for it.

. tests/lab/lib/calibration.bash

sleeper
when_quiet pmemuctl start --json --latency 10us --pid "$pid"
check_json "the target gets the lab's figures" "${stdout:-$stderr}" \
	'.calibration | .stall_per_miss_ns == .dram_latency_ns and .dram_latency_ns > 50'

finish
