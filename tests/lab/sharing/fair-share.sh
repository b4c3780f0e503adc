#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --speed 10
# kernels: 6.12
#
# A member's delay comes out of their own share of the CPU, by the scheduler's
# own accounts. And a cgroup target slows a newcomer with no request to prompt it.

. tests/lib.sh
. tests/lab/lib/users.bash

window_ns=100000000

# Sets ran to the process's time on a CPU, in ns.
read_ran() { read -r ran _ <"/proc/$1/schedstat"; }

# has_run PID NS
has_run() { read_ran "$1" && ((ran >= $2)); }

# account ID KEY
account() {
	[[ $(pmemuctl stop --id "$1" --json) =~ \"$2\":\ *([0-9]+) ]] &&
		echo "${BASH_REMATCH[1]}"
}

# check_share HOW OCCUPANT_ARGUMENT...
check_share() {
	local slowed_from neighbour_from slowed_ns

	occupy as $alice taskset -c 1 occupant "${@:2}"
	start_target as $alice pmemuctl start --pid "$pid"
	must as $alice pmemuctl set --id "$id" --latency 100us >/dev/null

	read_ran "$pid" && slowed_from=$ran
	read_ran "$neighbour" && neighbour_from=$ran
	must wait_until has_run "$pid" $((slowed_from + window_ns))
	slowed_ns=$((ran - slowed_from))
	read_ran "$neighbour"
	check_range "a busy neighbour keeps its half beside a thread that pays $1" \
		$((100 * (ran - neighbour_from) / (ran - neighbour_from + slowed_ns))) 40 60
	check_range "and that thread was paying meanwhile" \
		"$(account "$id" paid_ns)" $((slowed_ns / 10)) $((1 << 62))
	kill "$pid"
}

share_programs
must ask-module set-group $pmemu_gid
must taskset -cp 0 $$ >/dev/null

occupy as $bob taskset -c 1 occupant spin
neighbour=$pid
check_share "on its way to user space" miss
check_share "at system calls" miss 2
kill "$neighbour"

must mkdir /sys/fs/cgroup/slow
start_target pmemuctl start --cgroup /slow
occupy taskset -c 1 occupant miss
echo "$pid" >/sys/fs/cgroup/slow/cgroup.procs
read_ran "$pid"
must wait_until has_run "$pid" $((ran + window_ns))
check_range "a running process that moves into a cgroup is slowed unprompted" \
	"$(account "$id" paid_ns)" $((window_ns / 10)) $((1 << 62))

finish
