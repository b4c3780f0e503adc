# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Works the lab's PMU with no pmemu in between.

. tests/lab/lib/core.bash

declare -A msr
socket=$(</sys/devices/system/cpu/cpu1/topology/physical_package_id)
user_enabled=0x410000
first_select=0x186 first_counter=0xc1 stride=1
[[ $PMEMU_LAB_CPU != zen* ]] || first_select=0xc0010200 first_counter=0xc0010201 stride=2

# tell FILE WORD...
tell() { echo "${*:2}" >"$silicon/$1"; }

# poke MSR VALUE, on CPU 1.
poke() { must tell wrmsr 1 "$1" "$2"; }

# program COUNTER EVENT starts a general counter of CPU 1 from 0.
program() {
	poke $((first_select + stride * $1)) $(($2 | user_enabled))
	poke $((first_counter + stride * $1)) 0
}

# faults NAME MSR VALUE
faults() { check_exit "$1 faults" 1 'Input/output error' tell wrmsr 1 "$2" "$3"; }

# Sets msr[OWNER:NUMBER], in decimal, for the CPUs and CPU 1's socket.
dump() {
	local owner number value

	while read -r owner number value; do
		msr[$owner:$((number))]=$((value))
	done < <(grep -v "^socket$((1 - socket))" "$silicon/registers")
}

counter() { echo "${msr[cpu${2-1}:$((first_counter + stride * $1))]}"; }

# measure COMMAND... runs it, and then dumps the registers.
measure() {
	counts_before=$(labctl counts 1)
	must "$@"
	counts_after=$(labctl counts 1)
	dump
}

# work STEP... measures a workload on CPU 1.
work() { measure taskset -c 1 workload "$@"; }

# counted NAME: the plugin's own count for the last work.
counted() {
	echo $(($(lookup "$counts_after" "$1") - $(lookup "$counts_before" "$1")))
}

# box_total MSR... adds up counters of CPU 1's socket.
box_total() {
	local number total=0

	for number; do
		total=$((total + ${msr[socket$socket:$number]}))
	done
	echo "$total"
}

counted_sum() {
	local name total=0

	for name; do
		total=$((total + $(counted "$name")))
	done
	echo "$total"
}

# check_counts NAME COUNTER COUNT...: CPU 1's counter is the sum of these counts.
check_counts() { check_near "$1" "$(counter "$2")" "$(counted_sum "${@:3}")" 0; }

# check_stalls NAME COUNTER OTHER_COUNTER ITS_COUNT COUNT... is the same for cycles,
# which the other counter turns into time.
check_stalls() {
	check_near "$1" $(($(counter "$2") * $(counted "$4") / $(counter "$3"))) \
		"$(counted_sum "${@:5}")" 1
}

# work_everywhere LAST_NODE
work_everywhere() {
	# shellcheck disable=SC2016
	measure sh -c 'for node; do
		numactl -m $node taskset -c 1 workload load 500 store 500 || exit
	done' sh $(seq 0 "$1")
}

# cpuid CPU LEAF REGISTER SHIFT MASK prints a field as pmemu.ko would see it.
cpuid() {
	local eax ebx ecx edx

	# shellcheck disable=SC2034
	read -r _ _ eax ebx ecx edx < <(grep "^cpu$1 $2\\." "$silicon/cpuid")
	echo $((${!3} >> $4 & $5))
}

# from_node NODE FILE
from_node() { echo "$(<"/sys/devices/system/node/node$1/$2")"; }

nr_sockets() { sort -u /sys/devices/system/cpu/cpu*/topology/physical_package_id | wc -l; }

# perf_stat EVENTS COMMAND... is measure under perf. It sets values, and shares of the
# time that each event had a counter, in percent.
perf_stat() {
	local value share

	measure perf stat -x, -o "$tmp/perf" -e "$1" taskset -c 1 "${@:2}"
	values=() shares=()
	while IFS=, read -r value _ _ _ share _; do
		values+=("$value") shares+=("${share%.*}")
	done < <(grep , "$tmp/perf")
}
