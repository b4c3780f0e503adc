#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A light thread beside one that saturates the device waits for the lines in flight,
# and not for that thread's batches.

. tests/lab/lib/device.bash

limit=200MB/s line_ns=320
# With given figures a stream is nominally this deep. The lab's own is shallower.
depth=32

# repeat TIMES STEP... sets steps. System calls end the epochs, as the lab's timer is late
# while both CPUs are busy.
repeat() { read -ra steps <<<"$(printf "${*:2} syscalls 1 %.0s" $(seq "$1"))"; }

# beside KIND OPTION STEP... runs the steps on a device that a stream of KIND saturates.
beside() {
	local stream

	repeat 2000 "$1" 8192
	taskset -c 0 workload gate "$tmp/stream$nr_held" "${steps[@]}" &
	pid=$! stream=$!
	reach "stream$nr_held"
	emulate "$2" $limit --share job
	release "stream$nr_held"
	# The stream shares its CPU with this script, and needs time to have it back.
	ready nap 3000 "${@:3}"
	emulate "$2" $limit --share job
	let_go
	finish_off "$stream"
	collect "$stream"
	collect "$pid"
}

# check_turns NAME KEY MISSES: so many lines go ahead of each.
check_turns() {
	note "$1: $(($(got "$2") / $3 / line_ns)) lines"
	check_range "$1" "$(got "$2")" $(($3 * line_ns * depth / 8)) $(($3 * line_ns * depth * 5 / 4))
}

must labctl device --prefetch
repeat 10 load 6000
beside scan --read-bandwidth "${steps[@]}"
check_turns "a chase meets the loaded latency" read_bandwidth_delay_ns "$(counted load_misses store_misses)"

repeat 300 load 1
beside scan --read-bandwidth "${steps[@]}"
check_turns "so do the few misses of short epochs" read_bandwidth_delay_ns "$(counted load_misses store_misses)"

repeat 10 dirty 6000
beside fill --write-bandwidth "${steps[@]}"
check_turns "write-backs meet the other's writes" write_bandwidth_delay_ns "$(counted writebacks)"

ready scan 20000 load 3000
emulate --read-bandwidth $limit
let_go
collect "$pid"
check_limited "a thread does not meet its own earlier stream" \
	"$(counted load_misses store_misses l2_prefetches l3_prefetches)"

finish
