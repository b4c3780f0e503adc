#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --memory 512M --lower-tier 256M --cache-kernel --timeout 1200
# kernels: 6.12
# when: full
#
# tiering.md's recipe with a lower tier: the delay follows the pages, whatever moves them,
# and the target owes for the copies that it makes itself.

. tests/lab/lib/migrant.bash

nodes=/sys/devices/system/node
huge_pages=$nodes/node0/hugepages/hugepages-2048kB/nr_hugepages

# Huge pages fill node 0 without being written.
squeeze() {
	echo $(($(<"$huge_pages") + 4)) >"$huge_pages"
	has_slow_pages
}

check_match "node 1 is in a lower tier" "$(recipe 'A lower tier' | sort -V)" \
	$'^[^\n]*/memory_tier4/nodelist:0\n[^\n]*/nodelist:1$'
check_eq "and has no CPUs" "$(<$nodes/has_cpu)" 0
check_exit "the script will not split it again" 1 'several nodes' \
	Documentation/examples/lower-tier.py 128M

hurry_balancing
start_migrant 0
check_slow "pages on node 0 are fast" 0 10

recipe Demotion
charge wait_until squeeze
echo 0 >$huge_pages
echo 0 >/sys/kernel/mm/numa/demotion_enabled
check_range "kswapd demotes pages" "$(vmstat pgdemote_kswapd)" $pages 65536
check_copy "its copy is not charged" 0 10
check_slow "demoted pages are slow" 90 110

charge tell touch 1000
check_copy "to keep them hot costs far less than a copy" 0 15
recipe Promotion
charge wait_until uses_fast_pages
check_range "NUMA balancing promotes them" "$(vmstat pgpromote_success)" $pages 65536
check_copy "in the target's own faults, so that copy is charged" 25 400
check_slow "and they are fast again" 0 10
echo 0 >/proc/sys/kernel/numa_balancing

by_damon() { recipe DAMON && wait_until has_slow_pages; }
charge by_damon
echo off >/sys/kernel/mm/damon/admin/kdamonds/0/state
check_copy "DAMON's copy is not charged" 0 10
check_slow "the pages that it has moved are slow" 90 110

recipe 'Weighted interleave'
tell weave 0
check_eq "weights of 3 and 1 put a quarter of the pages on node 1" "$on_slow_node" $((pages / 4))
check_slow "which are a quarter of the delay" 10 40
stop_migrant

finish
