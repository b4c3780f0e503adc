#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu bnl --no-spin --speed 1
# kernels: 6.1
# when: full
#
# Bonnell cannot emulate, and says why.

. tests/lab/lib/core.bash

refused "start gives the reason" 1 'no L3 cache.*count but not emulate' \
	pmemuctl start --latency 300ns --pid $$
check_eq "no register is written" "$(pmu_stat msr_writes)" 0

finish
