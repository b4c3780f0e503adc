#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# debug: no
# needs: library-users
#
# Inline flushes are charged, or else the run is degraded.

. tests/lab/lib/libraries.bash

flush=(--flush-latency 100us)
plug_in=$(command -v uses-bare-flush).so
advice='has 1 flush instruction that nothing charges; build it with .*pmemu-inline'

check_degraded() { check_match "$1" "$status $(got degraded)" "^125 .*$2"; }
check_clean() { check_eq "$1" "$status $(got degraded)" "0 null"; }

test_charges() {
	run "${flush[@]}" -- uses-inline inserts
	check_eq "on Intel each CLFLUSH is a line and a drain, and its fence is free" \
		"$status $(got flushed_lines) $(got drains)$stderr" "0 300 300"
	check_range "a drain costs the flush latency" "$(got flush_delay_ns)" \
		$((300 * 100000 / 2)) $((300 * 100000))
	# A line takes 64 us, and the program's start evicts a few.
	run --write-bandwidth 1MB/s --block-size 256B -- uses-inline inserts
	check_range "flushes into an open block take a line's bandwidth" "$(got write_bandwidth_delay_ns)" \
		$((200 * 64000)) $((500 * 64000))
	run --write-bandwidth 1MB/s --block-size 256B -- uses-inline scattered
	check_range "and scattered ones a block's" "$(got write_bandwidth_delay_ns)" $((1000 * 64000)) $((1400 * 64000))
	run "${flush[@]}" --pmdk -- uses-inline inserts
	check_eq "--pmdk adds nothing to that" "$status $(got flushed_lines) $(got drains)" "0 300 300"
}

test_search() {
	run "${flush[@]}" -- uses-bare-flush
	check_degraded "a bare flush degrades the run" "/uses-bare-flush $advice"
	run "${flush[@]}" -- sh -c 'uses-bare-flush; true'
	check_degraded "in a script's child too" "/uses-bare-flush $advice"
	run "${flush[@]}" -- env -i "$(command -v uses-bare-flush-static)"
	check_degraded "in a static program behind a wrapper" "-static $advice"
	run "${flush[@]}" -- sh -c "loads-library $plug_in allocate_flushed"
	check_degraded "and in a plug-in that is unloaded before the exit" "\\.so $advice"
	run "${flush[@]}" -- uses-pmdk transact /dev/shm/pool 1
	check_degraded "so does libpmem without --pmdk" 'libpmem.so.* run it with --pmdk'
	run "${flush[@]}" -- uses-bare-flush-hooked
	check_degraded "and a CLFLUSH that the hook would misread" 'ends in 0x66'

	run --device optane-100 --flush-latency none -- uses-bare-flush
	check_clean "a device with no flush latency does not ask"
	run --quartz-config "$NVMEMUL_INI" -- uses-bare-flush
	check_clean "nor does Quartz's file, whose latency is for pflush()"
	run --device cxl-a -- sh -c 'workload load 1; labctl device; pmemuctl --version'
	check_clean "pmemu's own programs pass"
	run "${flush[@]}" -- sh -c 'ulimit -f 0; /bin/true'
	check_clean "and a process that may write no file is not killed for it"
	run "${flush[@]}" -- uses-own-malloc
	check_clean "nor is a program's own malloc() called before main()"
}

test_sweep_and_start() {
	local sweep=(pmemuctl sweep --runs 1 --json)

	capture "${sweep[@]}" --latency 300ns --flush-latency none,1us -- sh -c 'uses-bare-flush; true'
	check_json "a sweep marks the runs that have a flush latency" "$stdout" \
		'[.runs[].status] == ["ok", "ok", "degraded"]'
	capture "${sweep[@]}" --flush-latency 1us,2us --prepare uses-bare-flush -- true
	check_json "but not for --prepare's flushes" "$stdout" '[.runs[].status] == ["ok", "ok", "ok"]'

	: >"$tmp/starting"
	must cp "$(command -v uses-bare-flush)" "$tmp/server"
	"$tmp/server" "$tmp/starting" &
	pid=$!
	must wait_until test ! -e "$tmp/starting"
	capture "${sweep[@]}" "${flush[@]}" --pid "$pid" -- sleep 0.1
	check_json "a server's flushes count" "$stdout" ".runs[1].reason | test(\"$advice\")"
	must rm "$tmp/server"
	check_exit "start warns of them, though the file has gone" 0 "warning: /proc/$pid/exe $advice" \
		pmemuctl start "${flush[@]}" --pid "$pid"
	must pmemuctl stop --pid "$pid" >/dev/null
	finish_off "$pid"
}

test_charges
test_search
test_sweep_and_start
finish
