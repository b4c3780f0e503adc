#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kernels: 6.12
#
# A thread pays when its stall counter overflows, and that is its user time.

. tests/lab/lib/overflow.bash

found=$(registers)
check_overflows load
check_overflows store
check_eq "the registers are as they were" "$(registers)" "$found"

# check_lumps NAME MAX_NS STEP...
check_lumps() {
	hold "${@:3}"
	slow "$pid" 1000
	release "$held"
	wait "$pid"
	collect "$pid"
	check_range "$1" "$(got lump_ns)" 10000 "$2"
}

# The timer comes to rest, an overflow finds that system calls have collected the debt,
# and then 2.7 ms of it come at once.
phases=()
for _ in {1..8}; do
	phases+=(syscalls 5000)
	for _ in {1..12}; do
		phases+=(load 4 syscalls 1)
	done
	phases+=(load 3000)
done
check_lumps "stalls that begin after an idle overflow come in lumps that an exit can pay" \
	400000 "${phases[@]}"

# Some hundred ticks of the timer fall among these overflows, and a few just beside one.
check_lumps "overflows go on after one has met the timer" 250000 load 300000

phases=()
for _ in {1..8}; do
	phases+=(syscalls 5000 store 3000)
done
check_lumps "stores that stall after a quiet time get an overflow" 400000 "${phases[@]}"

check_after_a_distant_overflow

sleeper
idle=$pid
slow "$idle" 1000
before=$(nmis)
taskset -c 1 workload load 30000
check_eq "an untargeted program gets no interrupt" $(($(nmis) - before)) 0
finish_off "$idle"

# check_user_time NAME LATENCY_NS STEP...
check_user_time() {
	local before after user system

	hold gate "$tmp/ready" "${@:3}" gate "$tmp/done"
	release "$held"
	slow "$pid" "$2"
	# Its start is system time, and long on the debug kernel.
	read -ra before <"/proc/$pid/stat"
	release ready
	reach "done"
	read -ra after <"/proc/$pid/stat"
	user=$((after[13] - before[13])) system=$((after[14] - before[14]))
	note "$user ticks of user time and $system of system time, after ${before[14]} at its start"
	check_range "$1, in % of the ticks" $((user * 100 / (user + system))) 75 100
	look "$pid"
	check_eq "$1: it is not taken for a guest's" "$(got degraded)" null
	finish_off "$pid"
	rm "$tmp/ready" "$tmp/done"
}

check_user_time "a delay that is paid in slices is user time" 100000 load 3000
calls=()
for _ in {1..100}; do
	calls+=(load 8000 syscalls 1)
done
# With such epochs no interrupt collects it first.
echo 'epoch = { min = "100ms"; max = "100ms"; };' >"$tmp/long.conf"
PMEMU_CONFIG=$tmp/long.conf check_user_time "so is one that is paid at system calls" 220 "${calls[@]}"

finish
