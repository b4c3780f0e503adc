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

# The chase alone uses a third of this, in epochs that are as long as can be.
limit=2GB/s
taskset -c 0 workload gate "$tmp/brief" forever &
pid=$! brief=$!
reach brief
emulate --latency 2us --read-bandwidth $limit --share job
ready nap 3000 load 100000
emulate --read-bandwidth $limit --share job
release brief
let_go
finish_off "$brief"
collect "$brief"
collect "$pid"
check_range "below the limit, long epochs do not wait for another's short ones" "$(got computed_ns)" 0 200000

limit=200MB/s
ready scan 20000 load 3000
emulate --read-bandwidth $limit
let_go
collect "$pid"
check_limited "a thread does not meet its own earlier stream" \
	"$(counted load_misses store_misses l2_prefetches l3_prefetches)"

finish
