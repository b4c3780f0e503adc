#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu adl --smp 4
# when: full
#
# Each core type of Alder Lake runs its own events, and a migrating thread stays right.

. tests/lab/lib/core.bash
. tests/lab/lib/encodings.bash

p_core=2 e_core=1
check_match "CPU $e_core is an E-core" "$(</sys/devices/cpu_atom/cpus)" '^1,3$'

misses_on() { lookup "$(labctl counts "$1")" load_misses; }
move() { taskset -pc "$1" "$pid" >/dev/null 2>&1; }

# An E-core counts 93 ns of a miss, where a P-core counts 67.
start_migrant() {
	hold load 10000 gate "$tmp/$1-p" load 10000 gate "$tmp/$1-both" load 20000
	check_match "$1: a target starts with a calibration for each core type" \
		"$(send-request 3 "2=$pid" 4+ 1=300 end 5+ 1=100000 2=67000 end \
			22+ 1=100000 2=93000 end)" '^accepted'
}

check_migrant() {
	local on_p on_e

	on_p=$(misses_on $p_core) on_e=$(misses_on $e_core)
	release "$held"
	reach "$1-p"
	must move $p_core
	release "$1-p"
	release "$1-both"
	while move $e_core && move $p_core; do :; done
	wait "$pid"
	on_p=$(($(misses_on $p_core) - on_p)) on_e=$(($(misses_on $e_core) - on_e))
	collect "$pid"
	check_range "$1: it ran on both" $((on_p < on_e ? on_p : on_e)) 9000 40000
	check_delay "$1: the delay is that of both cores' misses" $((on_p + on_e)) 300
	check_eq "$1: the back end" "$(got backend) $(got degraded)" "$1 null"
}

found=$(registers)
start_migrant direct
# 0x41412e counts lines, which also tell how many of the store stalls can be real.
check_eq "the P-core's registers" "$(programming $p_core)" \
	'0x41412e 0x24140a6 0x3410347 0x5410547 0x9410947 / 0x220 0x6000000ff'
check_eq "the E-core's registers" "$(programming $e_core)" \
	'0x410104 0x410434 0x410634 0x410734 0x41412e / 0x220 0x60000003f'
check_migrant direct
check_eq "the end restores every register" "$(registers)" "$found"

must echo 1 >"$silicon/watchdog"
start_migrant perf
check_migrant perf

finish
