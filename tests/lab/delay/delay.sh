#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The delay that pmemu computes, against the misses that the lab counts.

. tests/lab/lib/core.bash

# measure 'START OPTIONS' STEP... sets missed and report.
measure() {
	local before options

	read -ra options <<<"$1"
	hold "${@:2}"
	slow "$pid" "${options[@]}"
	before=$(misses)
	release "$held"
	wait "$pid" 2>/dev/null
	missed=$(($(misses) - before))
	collect "$pid"
}

for model in unified full; do
	for access in load store; do
		measure "300 --model $model" "$access" 30000
		check_near "$model, ${access}s: the workload misses" "$missed" 30000 10
		check_delay "$model, ${access}s: the delay" "$missed" 300
		check_settled "$model, ${access}s: it is paid"
	done
done
check_near "store stalls are counted as such" "$(got store_stall_ns)" $((missed * 100)) 5

# The gate keeps an exit, which may drop debt, out of the figures.
hold load 30000 gate "$tmp/loaded"
slow "$pid" 1000
release "$held"
reach loaded
look "$pid"
check_near "load stalls are counted as such" "$(got load_stall_ns)" $((30000 * 67)) 5
check_paid "the delay is paid or credited" "$pid"
check_eq "none is dropped, and the target is sound" "$(got dropped_ns) $(got degraded)" "0 null"
check_range "the timer ends epochs" "$(got interrupts)" 3 1000000
finish_off "$pid"
collect "$pid"

measure 100 load 10000
check_eq "DRAM's own latency costs nothing" "$(got computed_ns) $(got paid_ns)" "0 0"

measure "300 --no-inject" load 30000
check_delay "--no-inject computes the delay" "$missed" 300
check_eq "--no-inject drops all of it, and is not degraded" \
	"$(got paid_ns) $(got credited_ns) $(got dropped_ns) $(got degraded)" \
	"0 0 $(got computed_ns) null"

# Far less than an epoch, and no system call after it.
measure "300 --no-inject" load 1000 crash
check_delay "the last partial epoch is counted" "$missed" 300

hold load 20000 gate "$tmp/half" load 20000
first=$(misses)
slow "$pid" 200
release "$held"
reach half
second=$(misses)
must pmemuctl set --pid "$pid" --latency 700ns >/dev/null
release half
wait "$pid"
third=$(misses)
collect "$pid"
check_near "set changes the latency, and the totals carry on" "$(got computed_ns)" \
	$(((second - first) * 100 + (third - second) * 600)) 2
check_eq "the report has the new latency" "$(got read_latency_ns)" 700

# The sleeps make the three take turns on their CPU.
turns=()
for _ in {1..10}; do
	turns+=(load 16384 switches 1)
done
pids=() gates=()
for _ in 1 2 3; do
	hold "${turns[@]}"
	pids+=("$pid") gates+=("$held")
done
before=$(misses)
slow "${pids[0]}" 150
slow "${pids[1]}" 400
release "${gates[@]}"
wait "${pids[@]}"
each=$((($(misses) - before) / 3))
refused "one CPU: the third process is no target" 1 'no such target' \
	pmemuctl status --pid "${pids[2]}"
collect "${pids[0]}"
check_delay "one CPU: the first target owes for its own misses" "$each" 150
collect "${pids[1]}"
check_delay "one CPU: so does the second, at its own latency" "$each" 400

# An idle target starts the counters, so a stale baseline would hold many misses.
sleeper
idle=$pid
slow "$idle" 300
spawn load 500000 gate "$tmp/warm" forever
release warm
earliest=$(misses)
slow "$pid" 300
latest=$(misses)
for round in 1 2 3; do
	must wait_until exceeds "$pid" computed_ns $((round * 1000000))
	check_keeps_up "it pays as it runs ($round)" "$pid"
done
least=$(($(misses) - latest))
collect "$pid"
most=$(($(misses) - earliest))
check_range "a thread that runs on another CPU owes from the start on" \
	"$(got computed_ns)" $((least * 196)) $((most * 204))
check "the process outlives stop" kill -0 "$pid"
collect "$idle"
check_eq "a sleeping target owes nothing for its neighbour" "$(got computed_ns)" 0
finish_off "$pid" "$idle"

# The margin is for taskset, which starts on CPU 0.
before=$(misses)
must pmemuctl run "${calibrated[@]}" --latency 110ns --json -o "$tmp/report" -- \
	taskset -c 1 workload load 200000
report=$(<"$tmp/report")
check_near "run slows a command from its start" "$(got computed_ns)" \
	$((($(misses) - before) * 10)) 10

hold load 500000 gate "$tmp/user" syscalls 20000 gate "$tmp/kernel"
slow "$pid" 100 --no-kernel-time
release "$held"
reach user
look "$pid"
user_share=$(got kernel_share)
release user
reach kernel
look "$pid"
check "system calls raise the share of kernel time" \
	awk "BEGIN { exit !($(got kernel_share) > $user_share) }"
check_match "much kernel time that is not charged is warned of" "$report" 'time was in the kernel, which is not slowed'
finish_off "$pid"

paused=(pmemuctl run "${calibrated[@]}" --latency 300ns --paused --json --)
capture "${paused[@]}" workload load 2000
check_eq "a paused run is charged nothing" "$(field "$stderr" computed_ns)" 0
capture "${paused[@]}" sh -c 'pmemuctl resume && exec workload load 2000'
check_match "until it resumes itself" "$(field "$stderr" computed_ns)" '^[1-9]'

finish
