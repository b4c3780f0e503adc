#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load --cache-kernel --cpu spr
# lab: --no-load --cpu skx --overlap --speed 40
# kernels: 6.1 6.12
# when: full
#
# PEBS records the right access, with its address, its mode and what is known of it.

. tests/lab/lib/silicon.bash

l3_miss=config=0x20d1 l1_miss=config=0x08d1 stores=config=0x82d0
# A loop has 65536 accesses, and a sample takes one more than the period.
due=65

open() { taskset -c 1 silicon-address "$1" precise=2 period=1000 exclude=1 "${@:2}"; }
sample() { figures=$(must open "$@"); }
figure() { lookup "$figures" "$1"; }
check_all() { check_range "$1" "$(figure "$2")" $((due - 2)) $((due + 1)); }
check_few() { check_range "$1" "$(figure "$2")" 0 $((due / 8)); }

sample load-memory $l3_miss
check_all "loads that miss are sampled with their addresses" loads
check_all "and the loop's IP" in_loop
check_all "which is exact" exact
check_all "in user mode" in_user
check_all "but with no level" no_level
check_range "the record is of the event after the overflow" "$(figure a_period_and_one_apart)" $((due - 8)) $due
check_near "and that event is not counted" $(($(figure count) + $(figure samples))) 65536 1

sample load-l2 $l3_miss
check_few "hits in the cache are no L3 misses" samples
sample load-l2 $l1_miss
check_all "but they can miss L1" loads
sample load-l1 $l1_miss
check_few "unless they fit in it" samples

sample store-memory $stores
check_all "stores are sampled" stores
check_all "and tell that they missed L1" l1_misses
sample store-l1 $stores precise=1
check_all "or hit it" l1_hits
check_few "a precise_ip of 1 is not exact" exact
sample store-memory $l3_miss
check_few "stores are no load misses" samples

if [[ $PMEMU_LAB_CPU == spr ]]; then
	sample kernel $l3_miss exclude=2
	check_range "the kernel's loads of a program's memory are sampled" "$(figure loads)" $((due / 2)) $((due * 2))
	check_eq "in kernel mode" "$(figure in_kernel)" "$(figure samples)"
	sample kernel $stores exclude=0 period=10000
	check_range "so are its stores" "$(figure in_kernel)" 10 1000
fi

sample load-memory $l3_miss rivals=3
check_all "four events sample at once" loads
sample load-l1 $l3_miss rivals=4
check_eq "a fifth has no counter" "$(figure placed)" 0

must labctl device --latency 100ns --prefetch
sample load-memory $l3_miss
check_few "prefetched lines are no L3 misses" samples
sample load-memory $l1_miss
check_all "but they miss L1" loads

check_exit "a precise event must sample" 1 'Invalid argument' open load-l1 $l3_miss period=0
check_exit "the lab has no PEBS for other events" 1 'not supported' open load-l1 config=0x412e
check_exit "nor auto-reload" 1 'not supported' open load-l1 $l3_miss wakeup=0

finish
