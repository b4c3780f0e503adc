#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu zen4 --nodes 2 --smp 4
# when: full
# debug: no
#
# Without stall counts, the trial finds each node's latency by the clock. A neighbour
# that slows memory for most of that time must not move the result.

. tests/lab/lib/nodes.bash

taskset -c 1 workload bursts 300 &
neighbour=$!
check_chase "the other socket's memory, surveyed beside a neighbour's bursts" 1 \
	"${run[@]}" -- numactl --cpunodebind=1 --membind=0
kill $neighbour

finish
