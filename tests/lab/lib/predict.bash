# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What the tests of `pmemuctl predict -- COMMAND` share. No module is loaded.

. tests/lab/lib/core.bash

predict=(pmemuctl predict --latency 300ns)
chase=(taskset -c 1 workload load 200000)
nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)

# misses_of COMMAND... prints what the lab counts for a command on CPU 1.
misses_of() {
	local before

	before=$(misses)
	"$@"
	echo $(($(misses) - before))
}

# The report is on standard error, with at most a warning after it.
report() { sed '/^pmemuctl: /d' <<<"$stderr"; }

# check_delay NAME NS FILTER COMMAND...: the prediction adds NS to the CPU time.
check_delay() {
	capture "${@:4}"
	check_json "$1: the report" "$(report)" "$status == 0 and $3"
	check_near "$1: the delay" \
		"$(report | jq '(.slowdown - 1) * .cpu_time_s * 1e9 | round')" "$2" 4
}

# check_chase FILTER [WRAPPER...]
check_chase() {
	check_delay "a chase${2:+ under $2}" $(($(misses_of "${chase[@]}") * 200)) "$1" \
		"${@:2}" "${predict[@]}" --dram-latency 100ns --json -- "${chase[@]}"
}
