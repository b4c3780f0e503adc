#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu skx
#
# A share of memory is slow, as if its pages were interleaved with DRAM's.

. tests/lab/lib/device.bash

for percent in 0 25 100; do
	ready load 32768
	must labctl device --latency 500ns --slow-fraction $percent%
	let_go
	must labctl device --latency 100ns
	check_near "lab: with $percent% of its pages slow, a chase stalls for that share" \
		"$(counted l3_stall_ns)" $(($(counted load_misses) * (67 + 4 * percent))) 10
done

measure "--latency 500ns --slow-fraction 0%" load 30000
check_eq "with none of memory slow, nothing is owed" "$(got computed_ns)" 0
for percent in 100 25; do
	measure "--latency 500ns --slow-fraction $percent%" load 30000
	check_near "$percent% of a chase's misses owe the difference" "$(got computed_ns)" \
		$(($(counted load_misses store_misses) * 4 * percent)) 3
done
check_json "the report has the fraction, and that share of the stalls" "$report" \
	'.slow_fraction_pct == 25 and .slow_memory == "interleaved" and .degraded == null and
	(.slow_stall_ns - .load_stall_ns / 4 | fabs) <= .load_stall_ns / 100'

measure "--read-bandwidth $limit --slow-fraction 25%" scan 24000 syscalls 1
check_near "a bandwidth carries that share of the lines" "$(got read_lines)" 6000 5
check_limited "and holds those to its limit" "$(got read_lines)"

sleeper
emulate --device cxl-a --best-effort --slow-fraction 50%
report=$(pmemuctl set --json --pid "$pid" --device cxl-b --best-effort)
check_json "another device keeps the fraction, and is not modified by it" "$report" \
	'.slow_fraction_pct == 50 and .device == "cxl-b"'
report=$(pmemuctl set --json --pid "$pid" --slow-fraction 0% --best-effort)
check_json "0% is a fraction" "$report" '.slow_fraction_pct == 0'
report=$(pmemuctl set --json --pid "$pid" --slow-fraction none --best-effort)
check_json "and none is all of memory" "$report" '.slow_fraction_pct == null and .slow_memory == "all"'
collect "$pid"
finish_off "$pid"

sweep=(pmemuctl sweep "${calibrated[@]}" --latency 1us --slow-fraction 0%..25%:12.5% --csv "$tmp/runs.csv")
must "${sweep[@]}" --runs 1 -- workload load 1000 >/dev/null
must "${sweep[@]}" --runs 2 --resume -- workload load 1000 >/dev/null
check_eq "a sweep has a column for it, and is resumed by it" \
	"$(sed 's/"[^"]*"//g' "$tmp/runs.csv" | grep -v ^native |
		awk -F, 'NR == 1 { while ($++at != "slow_fraction_pct" && at < NF); } { print $at }' | LC_ALL=C sort | xargs)" \
	"0 0 12.5 12.5 25 25 slow_fraction_pct"

finish
