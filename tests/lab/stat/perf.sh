#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --watchdog
# kernels: 6.12
# when: full
#
# pmemuctl stat through perf, as the NMI watchdog holds a counter.

. tests/lab/lib/stat.bash

check_core "$load_misses" load_misses
check_beside_target "$load_misses"

finish
