#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1 --nodes 2
# needs: library-users
#
# libpmemu and run --pmdk, against programs whose counts are known.

. tests/lab/lib/libraries.bash

must taskset -pc 0,1 $$ >/dev/null
flush=(--flush-latency 100us)
pool=/dev/shm/pool

# check_charged NAME LINES DRAINS, after a run.
check_charged() { check_eq "$1" "$status $(got flushed_lines) $(got drains)$stderr" "0 $2 $3"; }

test_flushes() {
	local lack

	run "${flush[@]}" -- uses-flush ranges
	check_charged "a range is charged by the lines that it touches" 16389 3
	run "${flush[@]}" -- uses-flush thousand
	check_charged "each drain is counted" 1000 1000
	check_range "and costs the flush latency, less the real flush" \
		"$(got flush_delay_ns)" $((1000 * 100000 / 2)) $((1000 * 100000 - 1000))
	run "${flush[@]}" --no-inject -- uses-flush thousand
	check_eq "--no-inject counts, and does not wait" "$(got drains) $(got flush_delay_ns)" "1000 0"
	run "${flush[@]}" --paused -- uses-flush thousand
	check_eq "--paused charges nothing" "$status $(got flushed_lines) $(got drains)" "125 0 0"
	run "${flush[@]}" -- uses-flush pauses
	check_charged "a process pauses and resumes itself" 11 11
	run "${flush[@]}" -- uses-flush family
	check_charged "threads and children are each counted once" 400 400
	run "${flush[@]}" -- uses-flush descriptors
	check_charged "closed and exhausted descriptors lose nothing" 30 30
	for lack in descriptors sockets getpid; do
		run "${flush[@]}" -- uses-flush no-$lack
		check_charged "with no $lack from the first flush on, all are charged" 100 100
		check_range "and waited for" "$(got flush_delay_ns)" $((100 * 100000 / 2)) $((100 * 100000))
	done
	run "${flush[@]}" -- uses-flush no-getpid-for-long
	check_match "many batches that come only at the exit degrade the run" "$(got degraded)" 'allow getpid'
	check_exit "a program that could never report is ended at its first flush" 125 'allow getpid' \
		pmemuctl run "${calibrated[@]}" "${flush[@]}" -- uses-flush born-without-getpid
	run --flush-latency 1us -- uses-flush abrupt
	check_charged "_exit() and exec lose no flush, after a settlement or not, and a failed exec doubles none" 600 600
	run --write-bandwidth 1MB/s -- uses-flush ranges
	check_range "flushed lines draw on the write bandwidth" \
		"$(got write_bandwidth_delay_ns)" $((16389 * 64 * 500)) $((16389 * 64 * 1000))
	check "a program with no target runs, and is told so" uses-flush unslowed
}

test_heap() {
	local slow=(numactl --cpunodebind=0 pmemuctl run --latency 300ns --slow-node 1 --)

	check "blocks are on the slow node, and malloc's are not" "${slow[@]}" uses-heap 1 0
}

test_pmdk() {
	local pmdk=("${flush[@]}" --pmdk -- env PMEM_NO_MOVNT=1) lines drains

	run "${flush[@]}" --pmdk -- uses-pmdk calls $pool
	check_charged "each of libpmem's calls is charged once" "$(printed lines)" "$(printed drains)"

	run "${flush[@]}" --pmdk -- uses-pmem2
	check_charged "and each of libpmem2's" "$(printed lines)" "$(printed drains)"
	PMEM2_FORCE_GRANULARITY=BYTE run "${flush[@]}" --pmdk -- uses-pmem2
	check_eq "but none where the caches are persistent" "$status $(got flushed_lines)" "0 0"

	run "${flush[@]}" --pmdk -- uses-signals fork
	check_eq "a SIGCHLD handler persists while the program forks" \
		"$status $(got flushed_lines)" "0 $(printed lines)"
	run --flush-latency 1us --pmdk -- uses-signals persist
	check_eq "a handler that interrupts a persist is charged for its own" \
		"$status $(got flushed_lines)" "0 $(printed lines)"

	# The truth is the flush instructions that one transaction executes.
	stdout=$(PMEM_IS_PMEM_FORCE=1 PMEM_NO_MOVNT=1 uses-pmdk trace $pool 2)
	lines=$(printed lines) drains=$(printed drains)
	check_range "a transaction flushes its record and its log" "$lines" 32 64
	run "${pmdk[@]}" uses-pmdk transact $pool 2
	lines=$(($(got flushed_lines) + 50 * lines)) drains=$(($(got drains) + 50 * drains))
	run "${pmdk[@]}" uses-pmdk transact $pool 52
	check_charged "50 more transactions are charged just that each" "$lines" "$drains"
	run "${flush[@]}" --pmdk -- uses-pmdk transact $pool 52
	check_charged "and the same with non-temporal stores" "$lines" "$drains"

	run --latency 300ns --pmdk -- true
	check_match "--pmdk warns of free persists, and of none" "$status $stderr" \
		'^0 .*cost nothing.*saw no persist.*inline CLWB'
}

test_flushes
test_heap
test_pmdk
finish
