#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load --cpu zen4 --nodes 2
# lab: --no-load --cpu zen3 --nodes 2
# lab: --no-load --cpu zen5 --nodes 2 --cache-kernel
# kernels: 6.1 6.12
# when: full
#
# IBS samples any op, and tells what it knows of those that access memory.

. tests/lab/lib/silicon.bash

ibs=type=$(</sys/bus/event_source/devices/ibs_op/type)
ops=0x80000 misses_only=0x10000 node=1

open() { numactl -m "$node" taskset -c 1 silicon-address "$1" "$ibs" config="$ops" period=2048 "${@:2}"; }
sample() { figures=$(must open "$@"); }
figure() { lookup "$figures" "$1"; }
refused() { check_exit "$1" 1 "$2" open load-l1 "${@:3}"; }

# A loop has 327680 ops, and each period starts from about 64. One op in five accesses.
check_ops() { check_range "$1" "$(figure in_loop)" 150 180; }
check_accesses() { check_range "$1" "$(figure "$2")" 10 65; }

# The kernel's ops use up part of each period, so the other counts would not hold.
if [[ $PMEMU_LAB_CPU == zen5 ]]; then
	sample kernel period=8192
	check_range "the kernel's ops are sampled" "$(figure in_kernel)" 50 5000
	check_range "with the addresses of its loads" "$(figure loads)" 5 1000
	finish
fi

sample load-memory
check_ops "an op is sampled in each period"
check_accesses "few are loads" loads
check_eq "the others have no address" $(($(figure loads) + $(figure no_access))) "$(figure in_loop)"
check_accesses "a load tells that it came from the CPU's node" local
if [[ $PMEMU_LAB_KERNEL == 6.1 ]]; then
	check_eq "Linux 6.1 does not number that level" "$(figure numbered_ram)" 0
else
	check_accesses "later kernels number that level" numbered_ram
fi
node=0 sample load-memory
check_accesses "or from another" remote
sample load-l2
check_accesses "or from L2" l2_hits
sample store-l1
check_accesses "a store tells that it hit L1" l1_hits
sample store-memory
check_accesses "stores that miss are sampled" stores
check_accesses "without their source" no_level

sample load-memory type=4 config=0xc1 precise=2
check_ops "the core's PMU forwards precise ops"
sample load-memory type=0 config=0 precise=1 period=8000000
check_range "and precise cycles" "$(figure in_loop)" 5 100000
sample load-l1 rivals=1
check_eq "a CPU has room for one event" "$(figure placed)" 0

if [[ $PMEMU_LAB_CPU == zen3 ]]; then
	refused "Zen 3 has no filter" 'Invalid argument' config=$((ops | misses_only))
else
	sample load-memory config=$((ops | misses_only))
	check_accesses "the filter keeps misses, and a dropped op costs a period" local
	check_eq "it drops ops without an access" "$(figure no_access)" 0
	sample load-l2 config=$((ops | misses_only))
	check_eq "and hits" "$(figure l2_hits)" 0
fi

refused "no mode can be left out" 'Invalid argument' exclude=1
refused "a period is a multiple of 16" 'Invalid argument' period=1000
refused "and not 0" 'Invalid argument' period=0
refused "no other precise event is forwarded" 'No such file' type=4 config=0x843 precise=1

finish
