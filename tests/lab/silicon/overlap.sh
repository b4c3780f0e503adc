#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --overlap --speed 40 --cpu skx --no-load
#
# The lab's out-of-order cores. Their times are nominal, so the host's speed hardly
# moves these counts.

. tests/lab/lib/overlap.bash

check_overlap "a pointer chase has one miss in flight" chase 1
check_overlap "eight chases at once stall an eighth as long" eight_chases 8
check_overlap "independent misses take every fill buffer" independent 10
check_overlap "adding them up does not part them" summed 10
check_overlap "nor does a register that was zeroed" zeroed 10
check_overlap "nor a branch that is predicted" predictable 10
check_overlap "a dependence holds through memory" through_stack 1
check_overlap "through a vector register" through_vector 1
check_overlap "through the flags" through_flags 1
check_overlap "and through a hit on a line that is in flight" second_word 1
check_overlap "a fence parts misses" fenced 1
check_overlap "so does every second branch on a coin" unpredictable 2
check_overlap "a window of 224 holds three misses that are 101 apart" far_apart 3

loop chase
check_near "the L3 stall of a chase leaves out each look-up" "$(in_loop l3_stall_ns)" \
	$((nr_misses * (latency_ns - 33))) 1
loop eight_chases
check_near "the times in flight add up all the same" "$(in_loop fill_buffer_ns)" $one_by_one_ns 1
program 0 0x1060
program 1 0x060006a3
measure taskset -c 1 silicon-overlap eight_chases >/dev/null
check_stalls "and the occupancy event counts them, not the stall" 0 1 l3_stall_ns l3_miss_ns
loop stores
check_near "stores wait for fill buffers, behind a full store buffer" \
	"$(in_loop store_stall_ns)" $((one_by_one_ns / 10)) 10
loop locked
check_near "a locked one waits alone" "$(in_loop store_stall_ns)" $one_by_one_ns 2

must labctl device --prefetch --latency "${latency_ns}ns"
loop scan
check_range "a stream misses only where a page begins" "$(in_loop load_misses)" 60 200
check_range "and its prefetcher keeps more lines in flight than there are fill buffers" \
	$((one_by_one_ns / $(in_loop l1d_stall_ns))) 16 32

finish
