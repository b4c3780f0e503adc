#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load
# debug: no
#
# predict counts a command through perf, as root and as a user.

. tests/lab/lib/predict.bash

paranoid=/proc/sys/kernel/perf_event_paranoid
given=("${predict[@]}" "${calibrated[@]}" --json)
owed=$(($(misses_of "${chase[@]}") * 200))

check_delay "a chase" $owed '.model == "unified" and .counted_mode == "all"' \
	"${given[@]}" -- "${chase[@]}"

echo 2 >$paranoid
check_delay "a user" $owed \
	'.counted_mode == "user" and any(.notes[]; test("perf_event_paranoid is 1"))' \
	"${nobody[@]}" "${given[@]}" -- "${chase[@]}"
echo 3 >$paranoid
check_exit "who is told the setting" 125 "was not run.*perf_event_paranoid=1" \
	"${nobody[@]}" "${given[@]}" -- true

capture "${predict[@]}" "${calibrated[@]}" -o "$tmp/report" -- sh -c 'cat; exit 3' <<<hello
check_eq "the command has its streams and its status" "$status $stdout $stderr" '3 hello '
check_match "and the report its file" "$(<"$tmp/report")" '^slowdown .*summed over threads'

echo 0x06a3 nothing >$silicon/miscount
check_exit "a dead counter" 125 'not run.*STALLS_L3_MISS' "${given[@]}" --model stalls -- true
finish
