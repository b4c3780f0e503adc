#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine clx-2s --cache-kernel
# debug: no
#
# Kernel time, on two sockets with four counters each. Workloads run on node 0.
# The lab counts a whole CPU's misses, to which the debug kernel's own work adds too many.

. tests/lab/lib/device.bash

bound=(numactl --cpunodebind=0 --membind=0)

# reader NODE holds a workload that will read a file from that node's memory.
reader() {
	must numactl --membind="$1" head -c 2M /dev/zero >"$tmp/file"
	hold read "$tmp/file" gate "$tmp/read$nr_held"
}

read_it() {
	mark
	release "$held"
	reach "read$((nr_held - 1))"
	take_stock
	collect "$pid"
	finish_off "$pid"
}

reader 0
emulate --latency 300ns
read_it
check_kernel_charged 20

reader 1
emulate --latency 300ns
read_it
check_near "a file on the other socket is charged from that socket's latency" "$(got computed_ns)" \
	$(($(counted {,kernel_}{load,store}_misses) * 200 - $(counted {,kernel_}remote_{,store_}misses) * 60)) 10

reader 1
calibrated=(--slow-node 1 --dram-latency 160ns --stall-per-miss 127ns)
emulate --latency 300ns
calibrated=(--dram-latency 100ns --stall-per-miss 67ns)
read_it
check_near "or that node alone is slow" "$(got computed_ns)" \
	$(($(counted {,kernel_}remote_{,store_}misses) * 140)) 10

# The TSX microcode leaves counter 3 to perf alone.
for option in --kernel-time --no-kernel-time; do
	capture "${bound[@]}" pmemuctl run "${calibrated[@]}" --latency 300ns $option --json -- true
	check_eq "$option: a bound program gets all four counters" \
		"$status $(field "$stderr" signals) $(field "$stderr" backend)" \
		"0 l3_stalls, store_stalls, l1_stalls, read_lines perf"
done

sleeper
other=$pid
emulate --latency 300ns
sleeper
refused "a target without kernel time needs counters of its own" 1 'differ from this one in kernel time' \
	pmemuctl start "${calibrated[@]}" --pid "$pid" --latency 300ns --no-kernel-time
finish_off "$pid" "$other"

finish
