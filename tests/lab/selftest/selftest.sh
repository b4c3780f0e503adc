#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --nodes 2
# debug: no
# when: full
#
# pmemuctl selftest. A busy host can spoil any time, so a verdict is checked
# only against its own figures, or where it cannot be close.

. tests/lib.sh

export PMEMU_STATE_DIR=$tmp
stored=$tmp/calibration.json

# check_report [NAME JQ_FILTER]... on stdout, with one jq, as it is slow to start.
check_report() {
	local names=() program='' results i

	while (($#)); do
		names+=("$1")
		program+="${program:+, }($2)"
		shift 2
	done
	mapfile -t results < <(jq "$program" <<<"$stdout" 2>&1)
	for i in "${!names[@]}"; do
		check_eq "${names[i]}" "${results[i]-}" true || note "$stdout" "$stderr"
	done
}

check_exit "a bare number is refused" 2 "--latency: .*'300'" \
	pmemuctl selftest --latency 1us,300
check_exit "an empty item is refused" 2 'item is empty' pmemuctl selftest --latency 1us,
check_exit "too few runs are refused" 2 '--runs: ' pmemuctl selftest --runs 2
check_exit "a command takes no latency" 2 "remote node's latency" \
	pmemuctl selftest --latency 1us -- true

# With these figures nothing is owed, and a step takes a hundredth of what is asked.
check_exit "an emulation that is far off fails" 1 'calibrating.*above 5%' \
	pmemuctl selftest --json --runs 3 --dram-latency 10us --latency 10us
check_report \
	"and its report says so" \
	'.passed == false and .rows[0].error_pct < -50 and .rows[0].verdict != "ok"' \
	"the report describes the machine" \
	'.machine | .nodes == 2 and .cpu == "GenuineIntel-6-55-4" and has("microcode") and .smt != null' \
	"and the software" \
	".kernel == \"$(uname -r)\" and .module_version == .version and .backend == \"direct\"" \
	"and the pair of nodes that it used" \
	'[.calibration.pairs[] | [.cpu_node, .memory_node]] | . == [[0,0]] or . == [[1,1]]'
check_eq "its own calibration is not stored" "$(compgen -G "$stored")" ""

# From here on, the lab's true figures.
must jq '.calibration | .interrupt_cost_ns = 0 |
	.pairs = [.pairs[0] + ({cpu_node: (0, 1), memory_node: (0, 1)})] | .pairs[] |= (
	.dram_latency_ps = (if .cpu_node == .memory_node then 100000 else 160000 end) |
	.stall_per_miss_ps = .dram_latency_ps - 33000 |
	.latency_noise_bp = 0 | .stall_noise_bp = 0)' <<<"$stdout" >"$stored"

capture pmemuctl selftest --json --runs 3 --model stalls --latency 300ns,1us
check_report \
	"a row for each latency, on the stored calibration" \
	'.calibration_stored and .model == "stalls" and [.rows[].asked_ns] == [300, 1000]' \
	"each miss owes what its row asks" \
	'all(.rows[]; .target.computed_ns / (.target | .load_stall_ns / 67 + .store_stall_ns / 100) /
		(.asked_ns - 100) - 1 | fabs < 0.02)' \
	"the errors follow from the times" \
	'all(.rows[]; (.measured_ns / .asked_ns - 1) * 100 - .error_pct | fabs < 0.01)' \
	"the verdicts from the errors" \
	'all(.rows[]; (.verdict == "ok") == (.error_pct | fabs <= 5))' \
	"and the status from the verdicts" \
	".passed == ($status == 0) and .passed == all(.rows[]; .verdict == \"ok\")"
capture pmemuctl selftest --runs 3 --latency 500ns
check_match "the table" "$stdout" 'asked +measured +error +noise +verdict.* 500 ?ns +[0-9].*%.*%'
check_exit "a latency below DRAM's is refused" 1 "below this machine's DRAM" \
	pmemuctl selftest --latency 300ns,50ns

# shellcheck disable=SC2016
capture taskset -c 1 pmemuctl selftest --json --runs 3 -- sh -c \
	'echo noise; read -r _ policy _ </proc/self/numa_maps; printf "%s " "$policy" >>"$0"' "$tmp/policies"
check_eq "after a warm-up, a command runs local, remote and emulated in turns" \
	"$(<"$tmp/policies")" "prefer:1 $(printf 'prefer:1 prefer:0 prefer:1 %.0s' 1 2 3)"
check_json "it is slowed to the remote node's latency, and its output is dropped" "$stdout" \
	'.command[0] == "sh" and (.rows[0] | .remote_node == 0 and .asked_ns == 160 and
	.target.computed_ns > 0 and ((.emulated_ns / .remote_ns - 1) * 100 - .error_pct | fabs) < 0.01)'
check_exit "a command that fails ends the test" 1 "'false' ended with status 1" \
	pmemuctl selftest -- false
check_exit "so does one that is missing" 1 "cannot run 'no-such-program'" \
	pmemuctl selftest -- no-such-program

# The fourth run is the first that is emulated; it rewrites pmemu's fixed counters.
# shellcheck disable=SC2016
check_exit "a degraded run fails" 1 'a run was degraded' \
	taskset -c 0 pmemuctl selftest --runs 3 -- sh -c 'printf x >>"$0"; read -r runs <"$0"
	[ "$runs" != xxxx ] || echo 0 0x38d 0 >/sys/kernel/debug/pmemu_lab/wrmsr' "$tmp/runs"
check_match "and the table says so" "$stdout" 'native .*remote .*emulated .*degraded'

must sed -i 's/160000/100000/; s/127000/67000/' "$stored"
check_exit "a remote node that is no slower is refused" 1 'no node slower' \
	pmemuctl selftest -- true
check_match "no target is left" "$(pmemuctl status)" 'No targets'

finish
