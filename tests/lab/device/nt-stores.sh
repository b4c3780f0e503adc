#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu spr
# kernels: 6.12
#
# Non-temporal stores and blocks, on a CPU that counts the former.

. tests/lab/lib/device.bash

# The first pass faults the pages in.
first_steps=(stream 32768)

taskset -c 0 workload gate "$tmp/neighbour" stream 1000000000 &
neighbour=$!
ready stream 6000 syscalls 1
emulate --write-bandwidth $limit
release neighbour
let_go
finish_off "$neighbour"
collect "$pid"
check_near "the thread's own lines are counted, and no neighbour's" "$(got written_lines)" 6000 5
check_limited "they keep to the write bandwidth" 6000
check_eq "and the run is sound" "$(got degraded)" null

measure "--write-bandwidth 4000GB/s" memcpy 200000 dirty 100000
check_near "beside write-backs, neither is counted twice" "$(got written_lines)" \
	"$(counted nt_lines writebacks)" 3

measure "--latency 1us --write-latency 300ns --write-bandwidth 4000GB/s" scatter 20000
check_near "a fenced one takes the write latency" "$(got write_latency_delay_ns)" \
	$(($(counted store_stall_ns) * 2)) 10
check_range "  and not a read's" "$(got read_latency_delay_ns)" 0 $((20000 * 900 / 20))

blocks="--write-bandwidth $limit --block-size 256B"
measure "$blocks" stream 6000 syscalls 1
check_limited "adjacent lines share a block" 6000
# The lab's own work between two fences is no stall, and so hides a part of each wait.
measure "$blocks" scatter 2000 syscalls 1
check_range "scattered ones take one each" "$(got write_bandwidth_delay_ns)" \
	$((2000 * 3 * line_ns)) $((2000 * 4 * line_ns * 110 / 100))
measure "$blocks" fill 6000 syscalls 1
check_debt "and so do evicted lines, in any order" write_bandwidth_delay_ns $((4 * $(counted writebacks)))

blocks="--read-bandwidth $limit --block-size 256B"
must labctl device --prefetch
measure "$blocks" load 2000 syscalls 1
check_debt "a chase reads a block for each line" read_bandwidth_delay_ns $((4 * $(counted load_misses)))
# Under a lower limit an epoch would be so short that a page's first misses fill it.
measure "--read-bandwidth 50MB/s --block-size 256B" scan 30000 syscalls 1
line_ns=1280 check_debt "and a stream only its lines" read_bandwidth_delay_ns "$(got read_lines)"
check_eq "the report has the block size" "$(got block_size_bytes)" 256

finish
