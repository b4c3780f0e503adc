# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# What a CPU must be programmed with. The tests spell the values out, and do not
# derive them from arch/: cmask, enable and both modes, umask, code.

declare -A skylake=(
	[unified]='0x4340a6 0x43412e 0x64306a3 0xc430ca3 / 0x220 0x60000000f'
	[stalls]='0x4340a6 0x64306a3 / 0x220 0x60000000f'
	[full]='0x4340a6 0x54305a3 0x64306a3 0xc430ca3 / 0x220 0x60000000f'
	[quartz]='0x4304d1 0x4320d1 0x54305a3 / 0x220 0x60000000f'
)

# programming CPU prints its enabled selects, then the offcore values that they
# use, and its fixed and global controls.
programming() {
	local cpu msr value enabled=() offcore=() used=() controls=()

	while read -r cpu msr value; do
		case $cpu:$msr in
		"cpu$1":0x18[6-d] | "cpu$1":0xc001020[02468a])
			# INT is on only until the next overflow.
			printf -v value %#x $((value & ~(1 << 20)))
			((!(value >> 22 & 1))) || enabled[value]=$value
			;;
		"cpu$1":0x1a[67]) offcore[msr - 0x1a6]=$value ;;
		"cpu$1":0x38[df]) controls+=("$value") ;;
		esac
	done <<<"$(registers)"
	for value in "${enabled[@]}"; do
		case $value in
		*01b7 | *012a) used[0]=${offcore[0]} ;;
		*01bb | *012b) used[1]=${offcore[1]} ;;
		esac
	done
	controls=("${used[@]}" "${controls[@]}")
	echo "${enabled[*]} / ${controls[*]}"
}

# check_programming NAME CPU MODEL, for Skylake.
check_programming() { check_eq "$1" "$(programming "$2")" "${skylake[$3]}"; }

check_every_model() {
	local model cpu found

	found=$(registers)
	sleeper
	for model in unified stalls full quartz; do
		slow "$pid" 300 --model "$model"
		for cpu in 0 1; do
			check_programming "$model: the registers of CPU $cpu" "$cpu" "$model"
		done
		collect "$pid"
		check_eq "$model: stop restores every register" "$(registers)" "$found"
	done
	finish_off "$pid"
}

# The default model's signals on Skylake's four counters.
# shellcheck disable=SC2034
four='l3_stalls, store_stalls, l1_stalls, read_lines'

# check_counting NAME SIGNALS BACKEND: the held workload is slowed by what it misses.
check_counting() {
	check_to_the_end "$1"
	check_eq "$1: the signals and the back end" \
		"$(got signals) $(got backend) $(got degraded)" "$2 $3 null"
}

# check_cpu SIGNALS PROGRAMMING TRAFFIC: the default model on both back ends. With
# a bandwidth too, the programming must match the regular expression TRAFFIC.
check_cpu() {
	local found

	found=$(registers)
	hold load 20000 store 5000
	slow "$pid" 300
	check_eq "the registers" "$(programming 1)" "$2"
	check_counting direct "$1" direct
	check_eq "the end restores every register" "$(registers)" "$found"

	check_traffic direct "$3"

	must echo 1 >"$silicon/watchdog"
	hold load 20000 store 5000
	slow "$pid" 300
	check_counting "beside the watchdog" "$1" perf
	check_traffic perf
	check_eq "no access to a register has faulted" "$(pmu_stat faults)" 0
}

# check_traffic NAME [PROGRAMMING_REGEX]
check_traffic() {
	hold load 10000
	slow "$pid" 300 --read-bandwidth 100GB/s
	(($# < 2)) || check_match "$1: the registers for traffic" "$(programming 1)" "$2"
	missed=$(misses)
	release "$held"
	wait "$pid"
	missed=$(($(misses) - missed))
	collect "$pid"
	check_near "$1: the lines read" "$(got read_lines)" "$missed" 2
}
