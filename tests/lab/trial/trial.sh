#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Events that count the wrong thing are noticed, though the figures are given.

. tests/lab/lib/nodes.bash

l3_stalls=0x06a3 l1_stalls=0x0ca3 store_stalls=0x40a6 llc_misses=0x412e l2_writebacks=0x40f0

miscount() { must echo "$1 $2" >"$silicon/miscount"; }

miscount $l3_stalls nothing
check_chase "with dead stalls, a chase is charged by its misses" 0 "${run[@]}" --
check_match "  which names the event and the signals" "$(got signals): $stderr" \
	'^store_stalls, l3_misses, read_lines, memory_stalls: .*l3_stalls \(CYCLE_ACTIVITY.STALLS_L3_MISS\) counted 0 '

miscount $l3_stalls cycles
refused "plain cycles are no stalls" 125 'STALLS_L3_MISS.* stays in L1, which is too many' \
	"${run[@]}" --model stalls -- echo ran
miscount $l3_stalls right

miscount $l1_stalls nothing
miscount $store_stalls cycles
capture "${run[@]}" -- true
check_match "the model does without the refinements that are broken" \
	"$status $(field "$(<"$tmp/report")" signals): $stderr" '^0 l3_stalls, read_lines: .*store_stalls .*l1_stalls '
miscount $l1_stalls right
miscount $store_stalls right

miscount $l2_writebacks victims
taskset -c 0 workload dirty 1000000000 &
neighbour=$!
capture pmemuctl run "${calibrated[@]}" --write-latency 1us --no-kernel-time --json -o "$tmp/report" -- \
	taskset -c 1 workload load 200000
finish_off "$neighbour"
check_eq "write-backs that include clean lines are no fault" "$status $stderr" "0 "
check_range "  and do not make a reader pay for its neighbour's writes" \
	"$(field "$(<"$tmp/report")" written_lines)" 0 100000
miscount $l2_writebacks right

refused "a stall per miss that is far above the chase's" 125 'given as 180ns, but .* counted [67]' \
	pmemuctl run --dram-latency 200ns --stall-per-miss 180ns --latency 450ns -- echo ran

must labctl device --prefetch --latency 100ns
miscount $llc_misses no-prefetches
blind='read_lines \(LONGEST_LAT_CACHE.MISS\) .* misses prefetched lines'
refused "a bandwidth needs a count of lines that sees prefetches" 125 "$blind" \
	"${run[@]}" --read-bandwidth 1GB/s -- echo ran
sleeper
slow "$pid" 300
refused "so does one that is added later" 1 'no working event.*read_lines failed the trial' \
	pmemuctl set --pid "$pid" --read-bandwidth 1GB/s --latency 500ns
collect "$pid"
check_eq "  and the target is as it was" "$(got read_latency_ns) $(got read_bandwidth_bytes_per_s)" "300 null"

finish
