#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --watchdog
# kernels: 6.12
# when: full
#
# The perf back end beside other pinned users, and when auto chooses it.

. tests/lab/lib/core.bash
. tests/lab/lib/encodings.bash

start=(pmemuctl start "${calibrated[@]}" --latency 300ns --pid)
online=/sys/devices/system/cpu/cpu1/online

# pin CPU N: another user pins that many events.
pin() { echo "$1 $2" >"$silicon/pinned"; }

must pin 1 2
hold load 20000
slow "$pid" 300
check_counting "with two left" 'l3_stalls, store_stalls' perf
check_match "the report says what was dropped" "$report" 'prefetch'
must pin 1 0

# These two plans fit the counters one at a time only.
hold load 20000
slow "$pid" 300
report=$(pmemuctl set --json --pid "$pid" --write-bandwidth 4000GB/s)
check_eq "set swaps one plan's events for another's" "$(got signals) $(got degraded)" \
	"l3_stalls, store_stalls, read_lines null"
must pmemuctl set --pid "$pid" --write-bandwidth unlimited >/dev/null
check_counting "and back" "$four" perf

hold load 20000
slow "$pid" 300 --model stalls
must pin 1 2
refused "a change that has no room even so is refused" 1 'counter' \
	pmemuctl set --pid "$pid" --read-bandwidth 4000GB/s
must pin 1 0
check_counting "after that" 'l3_stalls, store_stalls' perf

hold forever
running=$pid gate=$held
slow "$pid" 300 --model stalls
check "a profiler gets the counters that are left" pin 1 2
sleeper
refused "a second target's events do not fit beside it" 1 'counter' \
	"${start[@]}" "$pid" --model full
must pin 1 0
slow "$pid" 300 --model full
collect "$pid"
check "the counters of a target that ends are freed" pin 1 2
must pin 1 0
finish_off "$pid"

pid=$running
must echo 0 >"$online"
must echo 1 >"$online"
must taskset -pc 1 "$pid" >/dev/null
release "$gate"
eventually "a CPU that comes back counts" exceeds "$pid" paid_ns 100000
check_eq "and none of this degrades the target" "$(got degraded)" null
collect "$pid"
finish_off "$pid"

export PMEMU_CONFIG=$tmp/pmemu.conf
sleeper
echo 'backend = "direct";' >"$PMEMU_CONFIG"
refused "the direct back end names the watchdog" 1 'NMI watchdog holds.*auto or perf' \
	"${start[@]}" "$pid"

must echo 0 >"$silicon/watchdog"
echo 'backend = "auto";' >"$PMEMU_CONFIG"
slow "$pid" 300
collect "$pid"
check_eq "with free counters, auto is direct" "$(got backend)" direct
must send-request 2 7=100 >/dev/null
slow "$pid" 300
collect "$pid"
check_eq "but perf once plain users are let in" "$(got backend)" perf
finish_off "$pid"

finish
