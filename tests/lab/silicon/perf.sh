#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load
# kernels: 6.1 6.12
# when: full
#
# A program's own use of the lab's PMU, through perf_event_open.

. tests/lab/lib/silicon.bash

# Its start on CPU 0 is counted by perf alone.
perf_stat '{r20d1,r412e}:u' workload fork load 50000 end thread load 50000 end join
check_near "a group follows threads and children" "${values[0]}" "$(counted load_misses)" 5
check_eq "all the time" "${shares[*]}" "100 100"

perf_stat r20d1:u,r10d1:u,r01d3:u,r01b0:u,r10b0:u,r20d1:u workload load 600000
for i in "${!values[@]}"; do
	check_range "event $i of six takes turns" "${shares[i]}" 30 95
	check_near "and is scaled up" "${values[i]}" "$(counted load_misses)" 30
done

perf_stat '{r20d1,r10d1,r01d3,r01b0,r10b0}:u' true
check_eq "a group that cannot fit is refused" "${values[4]}" "<not supported>"

finish
