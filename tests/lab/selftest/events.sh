#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# debug: no
#
# selftest fails for each kind of wrong event, and names it.

. tests/lab/lib/calibration.bash

selftest=(pmemuctl selftest --json --runs 3 --latency 1us)
l3_stalls=0x06a3 l3_misses=0x20d1 llc_misses=0x412e

miscount() { must echo "$1 $2" >"$silicon/miscount"; }

# check_fails NAME EVENT HOW STDERR_REGEX JQ_FILTER
check_fails() {
	miscount "$2" "$3"
	check_exit "$1" 1 "$4" "${selftest[@]}"
	check_json "  and the report has it" "$stdout" "(.passed | not) and $5"
	miscount "$2" right
}

must labctl device --prefetch --latency 100ns
when_quiet pmemuctl calibrate
capture "${selftest[@]}"
check_json "sound events pass, and loops in cache owe nothing" "$stdout" \
	'[.trials[].verdict, .controls[].verdict] == [range(6) | "ok"]'
# shellcheck disable=SC2016
check_json "misses are counted against steps, and a stream against lines" "$stdout" \
	'[.trials[].loops[] | .steps as $steps |
	  .counts[{chase: "l3_misses", stream: "read_lines"}[.loop] // ""] // empty | . / $steps] |
	 length >= 2 and all(. - 1 | fabs < 0.1)'
check_json "the report has the events and their encodings" "$stdout" \
	'any(.events[]; .name == "CYCLE_ACTIVITY.STALLS_L3_MISS" and .config == "0x60006a3") and
	 .machine.topology[0].distances == [10] and (.machine | has("hypervisor") and has("nmi_watchdog"))'

check_fails "plain cycles" $l3_stalls cycles 'l3_stalls \(CYCLE_ACTIVITY.STALLS_L3_MISS\).*too many' \
	'.trials[0].broken[0].loop == "control" and .controls[0].charged_pct > 50'
check_fails "a dead counter" $l3_misses nothing 'l3_misses \(MEM_LOAD_RETIRED.L3_MISS\) counted 0' \
	'.trials[1].broken[0].count == 0'
check_fails "one that is blind to prefetches" $llc_misses no-prefetches \
	'read_lines \(LONGEST_LAT_CACHE.MISS\).*prefetched' '.trials[0].broken[0].loop == "stream"'

finish
