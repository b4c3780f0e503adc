#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine zen4-nps4 --no-load
# kernels: 6.1 6.12
# when: full
#
# The lab's Zen 4, with four nodes on one socket.

. tests/lab/lib/silicon.bash

check_eq "one socket has four nodes" "$(nr_sockets) $(from_node 1 distance)" "1 12 10 12 12"
check_eq "warnings fail the run again" \
	"$(</proc/sys/kernel/panic_on_warn) $(cut -f1 /proc/sys/kernel/printk)" "1 5"
check_eq "CPUID shows PerfMonV2" "$(cpuid 1 0x80000022 eax 0 1) $(cpuid 1 0x80000022 ebx 0 15)" "1 6"

program 0 0x0843
work load 500
check_eq "nothing counts without the global control" "$(counter 0)" 0

poke 0xc0000301 0x3f
program 1 0x4043
program 2 0x4844
program 3 0x0229
program 4 0x1f72
program 5 0xe072
must labctl device --prefetch
work_everywhere 3
check_counts "near fills are the node's own" 0 local_misses local_store_misses
check_counts "the rest of the socket is far" 1 sibling_misses sibling_store_misses
check_counts "both umasks count both" 2 load_misses store_misses
check_counts "stores are counted" 3 stores
check_counts "prefetches are L2's" 4 l2_prefetches l3_prefetches
check_eq "and not L1's" "$(counter 5)" 0

finish
