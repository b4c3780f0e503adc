# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# A target for which node 1 is slow, and whose pages the kernel moves.

. tests/lab/lib/tiers.bash

pages=512
# What it owes to read all of them from node 1, or to write them there.
copy_ns=$((pages * 64 * 400))

# recipe HEADING runs the commands of that section of tiering.md.
recipe() {
	local commands

	commands=$(awk -v heading="$1" '
		/^```/ { inside = $0 == "```sh"; next }
		sub(/^#+ /, "") { wanted = $0 == heading }
		inside && wanted' Documentation/user/tiering.md)
	[[ $commands ]] || bail "tiering.md has no commands under '$1'"
	must bash -ec "$commands"
}

# tell ORDER NUMBER sets on_slow_node.
tell() {
	echo "$@" >&"${COPROC[1]}"
	read -r on_slow_node <&"${COPROC[0]}" || bail "migrant failed at: $*"
}

# start_migrant NODE [OPTION...]
start_migrant() {
	coproc { exec taskset -c 1 migrant; }
	pid=$!
	tell map "$1"
	slow "$pid" 500 --slow-node 1 "${@:2}"
}

stop_migrant() {
	collect "$pid"
	finish_off "$pid"
}

# charge COMMAND... sets charged_ns to the target's delay in that time.
charge() {
	look "$pid"
	charged_ns=$(got computed_ns)
	must "$@"
	look "$pid"
	charged_ns=$(($(got computed_ns) - charged_ns))
	note "$*: $charged_ns ns, and $on_slow_node pages on node 1"
}

# check_slow NAME LOWEST HIGHEST: the percentage of its loads that are now charged.
# The share lags by some samples, so the first loads are left out.
check_slow() {
	tell load $((steps / 2))
	charge tell load $steps
	check_range "$1" $((charged_ns / (steps * 4))) "$2" "$3"
}

# check_copy NAME LOWEST HIGHEST: the last charge, as a percentage of copy_ns.
check_copy() { check_range "$1" $((100 * charged_ns / copy_ns)) "$2" "$3"; }

vmstat() { lookup "$(</proc/vmstat)" "$1"; }

# NUMA balancing would take seconds to look at a new process.
hurry_balancing() {
	local knob

	for knob in scan_delay_ms scan_period_min_ms scan_period_max_ms; do
		must sh -c "echo 50 >/sys/kernel/debug/sched/numa_balancing/$knob"
	done
}

# These two are to poll with.
uses_fast_pages() { tell touch 1000 && ((on_slow_node == 0)); }
has_slow_pages() { tell count 0 && ((on_slow_node == pages)); }
