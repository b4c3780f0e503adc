# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What the tests of calibrating share.

. tests/lab/lib/core.bash

store=/var/lib/pmemu/calibration.json

# As capture. Only a calibration that is refused as noisy is tried again.
when_quiet() {
	local attempt

	for attempt in {1..6}; do
		capture "$@"
		[[ $stderr == *'too noisy'* ]] || return 0
		note "attempt $attempt: $stderr"
	done
	fail "a calibration succeeds within six attempts"
	finish
}

# Prints the stored pairs, as "CPU_NODE,MEMORY_NODE ...".
stored_pairs() {
	local line pairs=()

	while read -r line; do
		case $line in
		'"cpu_node"'*) pairs+=("${line//[^0-9]/}") ;;
		'"memory_node"'*) pairs[-1]+=,${line//[^0-9]/} ;;
		esac
	done <$store
	printf '%s\n' "${pairs[@]}" | sort | paste -sd ' '
}

# check_calibrates NAME PAIRS STALL_PS COMMAND...: it stores these, and no others.
check_calibrates() {
	rm -f $store
	when_quiet "${@:4}"
	check_eq "$1" "$status $(stored_pairs)" "0 $2" || note "$stderr"
	check_near "with the lab's stall per miss" "$(field "$(<$store)" stall_per_miss_ps)" "$3" 5
}

# in_cgroup NAME COMMAND...
in_cgroup() (
	echo $BASHPID >"/sys/fs/cgroup/$1/cgroup.procs" && exec "${@:2}"
)

# make_cgroup NAME CONTROLLER [FILE VALUE]...
make_cgroup() {
	local directory=/sys/fs/cgroup/$1

	echo "+$2" >/sys/fs/cgroup/cgroup.subtree_control || bail "no controller $2"
	must mkdir "$directory"
	shift 2
	while (($#)); do
		echo "$2" >"$directory/$1" || bail "cannot set $1"
		shift 2
	done
}
