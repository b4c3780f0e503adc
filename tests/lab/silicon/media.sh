#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load
# debug: no
#
# The inside of the lab's slow memory: its blocks, their buffers, and its banks.

. tests/lab/lib/device.bash

nr_lines=60000
lines_read=(load_misses store_misses l2_prefetches l3_prefetches)

# take 'DEVICE OPTIONS' STEP...
take() {
	local options

	read -ra options <<<"$1"
	must labctl device --latency 100ns
	ready "${@:2}"
	must labctl device "${options[@]}"
	let_go
}

blocks="--latency 300ns --block-size 256B --sequential-latency 165ns"

take "$blocks" load $nr_lines
check_near "a random read takes a block of its own" "$(counted media_reads)" $nr_lines 3
take "$blocks" scan $nr_lines
check_near "four adjacent lines share one" "$(counted media_reads)" $((nr_lines / 4)) 3
check_near "  and three of them take the buffer's latency" "$(counted fill_buffer_ns)" \
	$((nr_lines * (300 + 3 * 120) / 4)) 3

take "$blocks" fill $nr_lines
check_near "an evicted line takes a block of its own" "$(counted media_writes)" "$(counted writebacks)" 3
take "$blocks" stream $nr_lines
check_near "non-temporal stores are counted by the line" "$(counted nt_lines)" $nr_lines 1
check_range "  and read nothing" "$(counted "${lines_read[@]}")" 0 $((nr_lines / 50))
check_near "  and four adjacent lines merge" "$(counted media_writes)" $((nr_lines / 4)) 5
take "$blocks --write-latency 500ns" scatter $nr_lines
check_near "scattered ones do not" "$(counted media_writes)" $nr_lines 3
check_near "  and a fence waits for the write" "$(counted store_stall_ns)" $((nr_lines * 500)) 10

take "--read-bandwidth 100MB/s --block-size 256B" load 2000
check_range "a bandwidth is of blocks" "$elapsed_ns" $((2000 * 2560)) $((1 << 60))

banks="--media-bandwidth 100MB/s --banks 2"
take "$banks" fill $nr_lines
check_range "reads and writes share the banks" "$elapsed_ns" \
	$(($(counted "${lines_read[@]}" writebacks) * 640 * 95 / 100)) $((1 << 60))
take "--latency 2us $banks" load 2000
check_near "an idle bank adds nothing to the latency" "$(counted l3_stall_ns)" \
	$(($(counted load_misses) * (2000 - 33))) 3

check_exit "banks need a bandwidth" 125 'together' labctl device --banks 2
check_exit "a block is a power of two" 125 'power of two' labctl device --block-size 200B

finish
