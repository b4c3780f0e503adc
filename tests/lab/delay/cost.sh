#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --count-kernel
# kernels: 6.12
# debug: no
#
# The limits on cost that are plain counts. tests/bench/cost weighs the rest.

. tests/lib.sh

# Its idle probes would count as pmemu's cost.
must echo 0 >$steady

many=2000
declare -A figure

must cost-count idle >"$tmp/figures"
must cost-count threads 10 >>"$tmp/figures"
must cost-count threads $many >>"$tmp/figures"
while read -r name value; do
	figure[$name]=${value%.*}
done <"$tmp/figures"

check_range "the hooks run while there is a target" \
	"${figure[hooks.with_target]}" 10000 100000000
check_eq "no module code runs once it is gone" "${figure[hooks.without_target]}" 0

for threads in 10 $many; do
	for kind in target_target target_other other_other; do
		check_range "instructions in a switch, $kind, $threads threads" \
			"${figure[switch.$kind.$threads.most_instructions]}" 1 300
	done
	# The lab leaves its perf driver out of the count, and with it that driver's reads.
	[[ $(<"${steady%/*}/watchdog") == 0 ]] || continue
	for kind in target_target target_other; do
		check_range "counter reads in a switch, $kind, $threads threads" \
			"${figure[switch.$kind.$threads.most_reads]}" 1 6
	done
	check_eq "no counter is read between other threads, $threads threads" \
		"${figure[switch.other_other.$threads.most_reads]}" 0
done

check_range "kernel bytes a thread" "${figure[bytes_per_thread.$many]}" 1 512
# Two slabs. Others may have freed some.
check_range "  and nothing else grows with the threads" "${figure[other_bytes.$many]}" \
	$((-512 * many + 1)) 32768

finish
