#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu spr --nodes 2 --cache-kernel
# kernels: 6.12
# when: full
#
# A slow node and kernel time, with Sapphire Rapids' events.

. tests/lab/lib/device.bash

checks_of_slow_node
checks_of_kernel_time

# The far fills and the lines read leave no MSR to count non-temporal stores with.
must labctl device --prefetch
first_steps=(stream 32768)
measure "--write-bandwidth 100MB/s" memcpy 1000000
check_match "a copy that nothing counts degrades the run" "$(got degraded)" non-temporal
measure "--write-bandwidth 100MB/s" scan 1000000
check_eq "a stream that only reads does not" "$(got degraded)" null
first_steps=()
must labctl device --latency 100ns

# Its counters hold both kinds of target at once, under a model that leaves some.
for modes in '--kernel-time --no-kernel-time' '--no-kernel-time --kernel-time'; do
	sleeper
	other=$pid
	emulate --latency 300ns --model stalls "${modes% *}"
	hold read "$tmp/file" load 10000 gate "$tmp/both$nr_held"
	emulate --latency 300ns --model stalls "${modes#* }"
	mark
	release "$held"
	reach "both$((nr_held - 1))"
	take_stock
	collect "$pid"
	missed=$(counted {load,store}_misses)
	[[ $(got kernel_time) == false ]] || ((missed += $(counted kernel_{load,store}_misses)))
	check_near "${modes#* } beside ${modes% *}" "$(got computed_ns)" $((missed * 200)) 10
	finish_off "$pid" "$other"
done

finish
