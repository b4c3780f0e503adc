#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Whom a target covers, and when it ends. Each thread takes a large share of the
# misses, so one that pmemu overlooked would show in the delay.

. tests/lab/lib/core.bash

work=(load 10000)

spawn thread gate "$tmp/thread" "${work[@]}" end \
	fork fork gate "$tmp/grandchild" "${work[@]}" end \
	gate "$tmp/child" "${work[@]}" join end \
	gate "$tmp/leader" "${work[@]}" join
reach leader thread child grandchild
before=$(misses)
slow "$pid" 300
look "$pid" --threads
check_eq "present threads and descendants are attached" "$(got threads)" 4
check_eq "--threads lists each" "$(grep -c '"tid"' <<<"$report")" 4
child=$(<"/proc/$pid/task/$pid/children")
refused "a descendant has a target already" 1 'already has a target' \
	pmemuctl start "${calibrated[@]}" --latency 300ns --pid "${child% }"
release leader thread child grandchild
wait "$pid"
missed=$(($(misses) - before))
collect "$pid"
check_delay "present threads and descendants are slowed" "$missed" 300

# follow NAME THREADS STEP...
follow() {
	hold "${@:3}"
	slow "$pid" 300
	check_to_the_end "$1"
	check_eq "$1: threads seen, and no debt left" "$(got threads_seen) $(got owed_ns)" "$2 0"
}

follow "future threads and children" 4 thread "${work[@]}" end \
	fork fork "${work[@]}" end "${work[@]}" join end join
follow "exec in a child and in the leader" 2 fork exec "${work[@]}" end join exec "${work[@]}"
follow "exec in a thread that is not the leader" 2 thread exec "${work[@]}" end join

hold thread gate "$tmp/last" end leave
slow "$pid" 300
release "$held"
reach last
must wait_until grep -q '^State:.Z' "/proc/$pid/status"
look "$pid"
check_eq "a target outlives its leader" "$(got state) $(got threads)" "running 1"
release last
wait "$pid"
eventually "and ends with its last thread" reports "$pid" state ended
refused "an ended target cannot be set" 1 'has ended' pmemuctl set --pid "$pid" --latency 1us
collect "$pid"
refused "stop clears it" 1 'no such target' pmemuctl status --pid "$pid"

hold fork gate "$tmp/orphan" end
slow "$pid" 300
release "$held"
wait "$pid"
reach orphan
look "$pid"
check_eq "an orphan keeps its target" "$(got state) $(got threads)" "running 1"
release orphan
eventually "which ends with it" reports "$pid" state ended
collect "$pid"

# With so short a calibrated stall, one of the timer's epochs owes seconds. With these
# bounds no overflow ends it sooner.
echo 'epoch = { min = "100us"; max = "100us"; };' >"$tmp/config"
hold forever
PMEMU_CONFIG=$tmp/config must pmemuctl start --dram-latency 100ns --stall-per-miss 1ns --model stalls \
	--latency 100us --pid "$pid" >/dev/null
release "$held"
eventually "a thread is deep in debt" exceeds "$pid" owed_ns 100000000
finish_off "$pid"
check_eq "SIGKILL ends it in the middle of a delay" $? 137
collect "$pid"
check_range "its debt is dropped" "$(got dropped_ns)" 1 "$(got computed_ns)"
check_eq "all of it" "$(got owed_ns)" 0
check_match "and the target is degraded" "$(got degraded)" 'dropped'

finish
