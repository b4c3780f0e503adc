# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# The parts of a stress run, in the guest. They need seed and backend, and a lab
# with --no-spin --speed 1. See Documentation/internals/faults.md.

. tests/lib.sh

silicon=/sys/kernel/debug/pmemu_lab

# As a CPU goes offline, Linux 6.12 stops its fair server even if that has stopped
# already, and warns. CPU 0 keeps its server: it stays, and has the real-time storm.
retire_fair_servers() {
	local server

	[[ $(uname -r) == 6.12.* ]] || return 0
	for server in /sys/kernel/debug/sched/fair_server/cpu[1-9]*; do
		# From that CPU, or the write too might find the server stopped.
		must taskset -c "${server##*cpu}" sh -c "echo 0 >$server/runtime"
	done
}
retire_fair_servers

# trial NAME PROGRAM ARGUMENT... passes on what the program prints.
trial() { check "$1" "$2" "$seed" "$backend" "${@:3}" && note "$stdout"; }

# each_storm SECONDS: that long for all of them together.
each_storm() {
	local names name

	mapfile -t names < <(storm list "$backend")
	for name in "${names[@]}"; do
		trial "the storm $name" storm $(($1 / ${#names[@]})) 1 "$name"
	done
}

# all_storms SECONDS ROUNDS
all_storms() { trial "all storms at once" storm "$1" "$2" all; }

# cycles COUNT
cycles() { trial "$1 cycles of unloading and loading" storm 0 "$1" unload; }

# each_fault STRIDE [SCENE]
each_fault() {
	trial "register accesses fail in turn" fail-each "$1" register "${@:2}"
	[[ $PMEMU_LAB_KERNEL != debug ]] ||
		trial "allocations fail in turn" fail-each 1 allocation "${@:2}"
}

sabotages() {
	trial "another program rewrites the selects" sabotage select
	trial "counters stop" sabotage stop
	trial "counters run backwards" sabotage reverse
	trial "counters jump ahead" sabotage jump-ahead
	trial "counters jump back" sabotage jump-back
	if [[ $backend == direct ]]; then
		trial "a request is refused after a rewrite" sabotage select-and-refuse
		return
	fi
	trial "the firmware takes the CPU amid a reading" sabotage smi
	trial "MPERF stops" sabotage stop-mperf
	trial "APERF stops" sabotage stop-aperf
	trial "both fault" sabotage fault-clocks
	trial "a session loses its counter" sabotage steal
}

# bad_requests COUNT
bad_requests() {
	local sender

	for sender in root member outsider; do
		trial "$1 bad requests from the $sender" bad-requests "$1" $sender
	done
}

# The programs check the other registers. perf restores none, but must have let go.
check_released() {
	echo 0 >$silicon/watchdog
	check "no counter stays reserved" sh -c "echo 1 >$silicon/hold"
}
