# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Runs in which only part of memory is slow. Each makes $steps misses that matter, and
# a slow one owes 400 ns.

. tests/lab/lib/core.bash

steps=200000
slow=/dev/shm/slow
PATH=$PATH:$BUILD/bench

# sampled OPTION... -- COMMAND... sets report.
sampled() {
	capture taskset -c 1 pmemuctl run "${calibrated[@]}" --latency 500ns --json -o "$tmp/report" "$@"
	report=$(<"$tmp/report")
	((status == 0)) || note "status $status: $stderr"
}

# check_share NAME PERCENT. It may be off by 10 points, and by four of its standard errors.
check_share() {
	local error slack=10

	error=$(got delay_error_pct)
	((0 < $2 && $2 < 100)) && slack=$((slack + 2 * ${error%.*}))
	check_range "$1" $(($(got computed_ns) / (steps * 4))) $(($2 - slack)) $(($2 + slack))
}
