#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --overlap --cpu spr --nodes 2
# lab: --overlap --cpu zen4
# when: full
# debug: no
#
# The default model on cores that prefetch and run out of order, with the constants that
# the machine measures and fits. The right delays follow from the cores' sizes.

. tests/lab/lib/device.bash

declare -A depths=([spr]=32 [zen4]=47)
depth=${depths[$PMEMU_LAB_CPU]}
calibrated=()
longest_lump_ns=200000
file=${PMEMU_STATE_DIR:-/var/lib/pmemu}/calibration.json

# check_stream NAME DEPTH. A busy host adds to the stream's own time, and so lessens its debt.
check_stream() {
	local right_ns=$((100000 * 2000 / $2))

	measure "--latency 2us" scan 100000
	check_range "$1" $(($(got computed_ns) + $(got user_ns))) $((right_ns * 9 / 10)) $((1 << 60))
	check_range "  and owes no more" "$(got computed_ns)" 1 $((right_ns * 11 / 10))
}

must labctl device --prefetch
capture pmemuctl calibrate --json
stored=$(<"$file")
check_near "calibration finds the depth that a stream has on slow memory" \
	"$(jq '.pairs[0].stream_depth_pct' <<<"$stdout")" $((depth * 100)) 10

check_stream "a stream takes its lines' latencies, so many at a time" "$depth"
# A busy host makes the lab's timer late, which can only lengthen a lump.
for _ in {1..4}; do
	(($(got lump_ns) <= longest_lump_ns)) || measure "--latency 2us" scan 100000
done
check_range "  and pays in short lumps" "$(got lump_ns)" 1 $longest_lump_ns
check_eq "  by nominal constants, and not coarsely" \
	"$(got constants) $(got coarse) $(got stream_depth_measured) $(got degraded)" "nominal false true null"

measure "--latency 500ns" load 30000
check_delay "a chase takes one at a time" "$(counted load_misses store_misses)" 500

if [[ $PMEMU_LAB_CPU == zen4 ]]; then
	refused "one node is too few for a fit" 1 'second node' pmemuctl calibrate --fit
	check_eq "  and nothing is measured" "$(<"$file")" "$stored"
	finish
fi

must labctl device --prefetch --slow-node 1 --latency 400ns
capture taskset -c 0 pmemuctl calibrate --fit --json
note "$stderr$(jq -c '.fit_attempt | del(.kernels)' <<<"$stdout")"
check_json "a fit runs its kernels against the other node" "$stdout" \
	'.stored and (.fit_attempt | .slow_node == 1 and (.kernels | length) == 17)'
check_json "  whose chases the model predicts" "$stdout" \
	'all(.fit_attempt.kernels[:4][]; .measured > 3.5 and (.fitted / .measured - 1 | fabs) < 0.1)'
# shellcheck disable=SC2016
check_json "  and is kept only if it scores better" "$stdout" \
	'.fit_attempt as $a | $a.taken == ($a.error_bp < $a.default_error_bp) and (.fit != null) == $a.taken'

# Whichever way that went, a stored fit reaches the module and its report.
jq --argjson new "$stdout" '.fit = ($new.fit_attempt | .stream_depth_pct = 4500)' <<<"$stored" >"$file"
must labctl device --prefetch
check_stream "the model goes by a fitted depth" 45
check_eq "  and its report says so" "$(got constants) $(got stream_depth)" "fitted 45.0"

finish
