#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --backend perf
# lab: --backend perf --cpu zen3
# kernels: 6.1 newest
# when: full
#
# The overflow interrupt through perf, which throttles it.

. tests/lab/lib/overflow.bash

# Or the lab's slow interrupts would lower the limit by themselves.
echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
check_overflows load
check_after_a_distant_overflow

echo 25 >/proc/sys/kernel/perf_cpu_time_max_percent
must echo 1000 >/proc/sys/kernel/perf_event_max_sample_rate
chase load
check_range "the interrupts keep to a low perf_event_max_sample_rate" "$nr_nmis" 1 30

finish
