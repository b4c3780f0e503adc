#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine spr-snc-cxl --nodes 2 --no-load
# kernels: 6.1 6.12
# when: full
#
# The lab's sub-NUMA clusters and CXL cards, seen from CPU 1 on node 1.

. tests/lab/lib/silicon.bash

check_eq "two sockets have four nodes with CPUs" \
	"$(nr_sockets) $(</sys/devices/system/node/has_cpu)" "2 0-3"
check_eq "and two without" "$(from_node 1 distance)" "12 10 21 21 24 33"

# offcore COUNTER RESPONSE, of demand reads.
offcore() {
	poke $((0x1a6 + $1)) $(($2 | 1))
	program "$1" $((0x012a + $1))
}

requests=()
for ((box = 0x2000; box < 0x20c0; box += 16)); do
	poke $box 0x300
	poke $((box + 2)) 0x0150
	requests+=($((box + 8)))
done
offcore 0 0x104000000
offcore 1 0x708000000
program 2 0x01d3
program 3 0x80d1
work_everywhere 5
check_counts "offcore's local DRAM is the cluster's" 0 local_misses
check_counts "the sibling has its own answer" 1 sibling_misses
check_counts "retired local loads are the whole socket's" 2 local_misses sibling_misses
check_counts "the card's have their own event" 3 expander_misses
check_eq "nodes are counted as their places are" "$(counted_sum node2_reads node3_reads)" \
	"$(counted_sum remote_misses remote_store_misses)"
check_eq "each place has its latency" "$(counted l3_stall_ns)" $((67 * $(counted local_misses) + \
	82 * $(counted sibling_misses) + 127 * $(counted remote_misses) + \
	217 * $(counted expander_misses) + 277 * $(counted remote_expander_misses)))
check "the socket's uncore has the traffic of all three nodes" \
	test "$(box_total "${requests[@]}")" -ge "$(counted_sum node0_reads node1_reads node4_reads)"

offcore 0 0x700c00000
offcore 1 0x730000000
program 2 0x02d3
program 3 0x10d3
must labctl latency 200ns
work_everywhere 5
must labctl latency 100ns
check_counts "offcore tells the card" 0 expander_misses
check_counts "and the other socket's DRAM" 1 remote_misses
check_counts "as retired loads do" 2 remote_misses
check_counts "and its card" 3 remote_expander_misses
check_eq "a device's latency is the total, and makes nothing faster" "$(counted l3_stall_ns)" \
	$((167 * $(counted_sum local_misses sibling_misses remote_misses) + \
		217 * $(counted expander_misses) + 277 * $(counted remote_expander_misses)))

finish
