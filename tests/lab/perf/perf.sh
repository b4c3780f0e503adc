#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --watchdog
#
# The perf back end: what a first-time user gets, whose NMI watchdog is on.

. tests/lab/lib/core.bash
. tests/lab/lib/encodings.bash

lost='pinned perf event lost its counter'

# pin CPU N: another user pins that many events.
pin() { echo "$1 $2" >"$silicon/pinned"; }

is_degraded_by() { look "$pid" && [[ $(got degraded) == *"$1"* ]]; }

hold load 20000 store 10000 switches 50
slow "$pid" 300
check_counting "beside the watchdog" "$four" perf
check_eq "which stays on" "$(<"$silicon/watchdog")" 1
check "the end frees every general counter" pin 1 4

sleeper
refused "and then there is none to start with" 1 'no counter left.*pinned' \
	pmemuctl start "${calibrated[@]}" --pid "$pid" --latency 300ns
must pin 1 0
slow "$pid" 300
must echo 1 0xf >"$silicon/steal"
eventually "a pinned event that loses its counter degrades it" is_degraded_by "$lost"
must echo 1 0 >"$silicon/steal"
look "$pid"
check_match "for good" "$(got degraded)" "$lost"
check "rmmod succeeds with a live target" rmmod pmemu
check "and frees the counters" pin 1 4
must pin 1 0
finish_off "$pid"

finish
