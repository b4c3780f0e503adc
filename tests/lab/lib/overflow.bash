# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the tests of the overflow interrupt share.

. tests/lab/lib/core.bash

# Those of the workloads' CPU.
nmis() { awk '$1 == "NMI:" { print $3 }' /proc/interrupts; }

# chase STEP slows 30,000 misses to 1 us, checks their delay, and sets nr_nmis.
chase() {
	local missed

	hold "$1" 30000
	slow "$pid" 1000
	nr_nmis=$(nmis) missed=$(misses)
	release "$held"
	wait "$pid"
	nr_nmis=$(($(nmis) - nr_nmis)) missed=$(($(misses) - missed))
	collect "$pid"
	check_delay "${1}s: no stall is lost" "$missed" 1000
	check_settled "${1}s: the delay is paid"
	check_eq "${1}s: the target is sound" "$(got degraded)" null
}

# The delay is 27 ms, and a lump from 20 to 100 us.
check_overflows() {
	chase "$1"
	check_range "${1}s: an overflow ends each lump" "$nr_nmis" 150 1500
}

# A target that adds 10 ps to a miss asks for one after millions, and leaves it to the next.
check_after_a_distant_overflow() {
	local first

	hold syscalls 5000 gate "$tmp/computed"
	first=$pid
	must pmemuctl start --dram-latency 100.99ns --stall-per-miss 67ns \
		--pid "$first" --latency 101ns >/dev/null
	release "$held"
	reach computed
	chase load
	check_range "another target's distant overflow does not keep these away" "$nr_nmis" 150 1500
	finish_off "$first"
}
