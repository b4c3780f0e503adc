#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --nodes 2
# kernels: 6.12
#
# The full model takes all four of Skylake's counters, and leaves none to tell the
# sockets apart. Only then is a command placed.

. tests/lab/lib/nodes.bash

full=("${run[@]}" --model full)
said="the counters cannot tell node 0's memory from node 1's, so the command"
# Prints the CPUs and the memory policy that it has.
where=(grep -hoP -m1 '^Cpus_allowed_list:\s*\K.*|^[0-9a-f]+ \K(default|\w+:\d\S*)'
	/proc/self/status /proc/self/numa_maps)

# check_where NAME REGEX COMMAND...: the groups of the match are left in found.
check_where() {
	capture "${anywhere[@]}" "${@:3}" -- "${where[@]}"
	check_match "$1" "${stdout//$'\n'/ }" "^$2\$"
	found=("${BASH_REMATCH[@]}")
}

check_where "the default model leaves a command where it is" '0-1 default' "${run[@]}"
check_eq "  and says nothing" "$stderr" ''

check_where "the full model keeps to one socket, and prefers its memory" \
	'(0 prefer:0|1 prefer:1)' "${full[@]}"
node=${found[1]:0:1}
line="$said runs on the CPUs of node $node and prefers the memory of node $node"
check_eq "  and says so in one line" "$stderr" "pmemuctl: $line"
check_eq "  which the report has too" "$(field "$(<"$tmp/report")" placement)" "$line"

check_where "a user's affinity is kept" '1 default' taskset -c 1 "${full[@]}"
check_eq "  in silence" "$stderr" ''
check_where "a user's policy is kept, and no CPU is taken for nothing" '0-1 bind:1' \
	numactl --membind=1 "${full[@]}"

check_chase "a placed command owes the right sum" 1 "${full[@]}" --
check_chase "so does one that is bound to the other socket's memory" 1 \
	numactl --membind=0 "${full[@]}" --

# It must stray for long enough to matter beside its start, which the debug kernel slows.
measure 1 $((10 * nr_loads)) 0 "${full[@]}" -- numactl --interleave=all
check_match "one that strays is degraded" "$status $(got degraded)" '^125 .*node'

# shellcheck disable=SC2016
capture "${anywhere[@]}" pmemuctl sweep "${calibrated[@]}" --model full --latency 300ns,450ns \
	--runs 1 --json "$tmp/sweep.json" -- sh -c '"$@" | xargs >>"$0"' "$tmp/places" "${where[@]}"
check_match "a sweep places its native run like the others" \
	"$status $(uniq -c "$tmp/places")" '^0 +3 (0 prefer:0|1 prefer:1)$'
check_match "  and records it" "$(field "$(<"$tmp/sweep.json")" placement)" "^$said runs"

finish
