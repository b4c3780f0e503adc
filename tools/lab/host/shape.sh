# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Settles what machine the options describe, and refuses what cannot be.

# The CPUs that can have each quirk.
declare -A quirk_cpus=(
	[tsx-abort]='skx clx'
	[firmware-counter]=any
	[guest]='spr gnr zen4 zen5'
	[shared-socket]='spr gnr'
	[unknown-hybrid]=adl
	[low-power-core]=adl
)

names_in() { awk '/^[a-z]/ { print $1 }' "$lab/host/$1" | paste -sd' '; }

quirk_names() { printf '%s\n' "${!quirk_cpus[@]}" | sort | paste -sd' '; }

has_quirk() { [[ ,$quirks == *,$1,* ]]; }

# settle VARIABLE OPTION CHOICES gives the variable the machine's default, or checks it.
settle() {
	[[ $3 != any ]] || return 0
	[[ ${!1} ]] || printf -v "$1" %s "${3%%,*}"
	[[ ,$3, == *,${!1},* ]] ||
		die "--machine $machine takes $2 ${3//,/ or }, not ${!1}"
}

apply_machine() {
	local cpus sockets traits trait

	read -r _ cpus sockets clusters expanders traits \
		< <(awk -v name="$machine" '$1 == name' "$lab/host/machines")
	settle cpu --cpu "$cpus"
	settle nodes --nodes "$sockets"
	for trait in ${traits//,/ }; do
		case $trait in
		smt) threads=2 ;;
		watchdog) watchdog=1 ;;
		*) quirks+=$trait, ;;
		esac
	done
	[[ $traits != *watchdog* || $backend != direct ]] ||
		die "--machine $machine has the watchdog on, which shuts out --backend direct"
}

check_quirks() {
	local quirk cpus

	for quirk in ${quirks//,/ }; do
		cpus=${quirk_cpus[$quirk]}
		[[ $cpu != none ]] || die "--cpu none has no PMU for the quirk $quirk"
		[[ $cpus == any || " $cpus " == *" $cpu "* ]] ||
			die "the quirk $quirk needs --cpu ${cpus// / or }, not $cpu"
	done
	! has_quirk guest || ! has_quirk firmware-counter ||
		die "a guest does not see the firmware's counter; drop one of the two"
	! has_quirk low-power-core || ((smp % 2 == 0)) ||
		die "the low-power core is the last CPU, and an E-core; give an even --smp, not $smp"
}

settle_shape() {
	local least

	[[ -z $machine ]] || apply_machine
	: "${cpu:=skx}" "${nodes:=1}"
	least=$((nodes * clusters * threads))
	: "${smp:=$((least > 2 ? least : 2))}"

	((smp % least == 0)) ||
		die "each node needs the same number of whole cores; make --smp a multiple of $least, not $smp"
	[[ $threads == 1 || ! $cpu =~ ^(adl|zen.)$ ]] ||
		die "the lab's $cpu has one thread a core; drop --smt"
	[[ $nodes == 1 || ! $cpu =~ ^(adl|bnl)$ ]] ||
		die "$cpu has one socket; drop --nodes"
	((!memoryless || nodes * clusters > 1)) ||
		die "--memoryless needs another node to have the memory; add --nodes 2"
	((!fake_nodes || nodes * (clusters + expanders) == 1)) ||
		die "--fake-nodes splits a machine that has one node; drop --nodes or --machine"
	[[ -z $lower_tier ]] || ((!fake_nodes && nodes * (clusters + expanders) == 1)) ||
		die "--lower-tier splits a machine that has one node; drop --nodes, --fake-nodes or --machine"
	[[ -z $lower_tier || $kernel != debug ]] ||
		die "the debug kernel takes no ACPI tables from its initrd; drop --lower-tier, or use --kernel 6.12"
	((fake_nodes * 128 <= memory_mb)) ||
		die "each fake node needs 128M; give --memory $((fake_nodes * 128))M or more"
	check_quirks
}
