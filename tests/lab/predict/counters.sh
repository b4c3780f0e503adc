#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load
# kernels: 6.12
# when: full
#
# What predict counts, and what it does where counters are taken or wrong.

. tests/lab/lib/predict.bash

given=("${predict[@]}" "${calibrated[@]}" --json)
owed=$(($(misses_of "${chase[@]}") * 200))

family=(taskset -c 1 workload thread load 60000 end join fork store 60000 end join load 60000)
check_delay "threads and children" $(($(misses_of "${family[@]}") * 200)) \
	'.terms.stores.share > 0.25' "${given[@]}" -- "${family[@]}"

# The latency is a time, which a busy host changes. The stall is a count.
capture pmemuctl predict --latency 10us --json -- true
check_json "it measures the memory itself" "$(report)" \
	'.dram_latency_ns > 20 and (.stall_per_miss_ns - ([67, .dram_latency_ns] | min) | fabs) < 2'

check_exit "a command that is not found" 127 'cannot run' "${given[@]}" -- absent

echo 1 >$silicon/watchdog
check_delay "beside the watchdog" $owed \
	'.counted_mode == "user" and any(.notes[]; test("late prefetches are left out"))' \
	"${given[@]}" --no-kernel-time -- "${chase[@]}"

echo 0 >$silicon/watchdog
for how in nothing cycles; do
	echo 0x06a3 $how >$silicon/miscount
	capture "${predict[@]}" --dram-latency 100ns --json -- true
	check_json "L3 stalls that count $how" "$(report)" \
		'(.coarse | not) and .slowdown > 1 and any(.notes[]; test("STALLS_L3_MISS"))'
done
echo 0 0 >$silicon/step
echo 1 0 >$silicon/step
check_exit "dead counters" 125 'was not run.*dead' "${given[@]}" -- true
finish
