#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load --cache-kernel
# lab: --no-load --cache-kernel --cpu zen3
# kernels: 6.1 6.12
# when: full
#
# A counter's overflow raises an NMI, which skids, and which perf throttles.

. tests/lab/lib/silicon.bash

loads=20d1
[[ $PMEMU_LAB_CPU != zen* ]] || loads=0843

# sample CPU MODE EVENT PERIOD
sample() { figures=$(must taskset -c "$1" silicon-sample "${@:2}"); }
figure() { lookup "$figures" "$1"; }

# check_samples NAME PERIOD: the last overflow's interrupt may come too late.
check_samples() {
	local due=$(($(figure count) / $2))

	check_range "$1" "$(figure samples)" $((due > 50 ? due - 1 : 50)) "$due"
}

for cpu in 0 1; do
	sample $cpu user $loads 1000
	check_samples "CPU $cpu is interrupted once in each period" 1000
	check_near "and no count is lost" "$(figure count)" "$(figure user_misses)" 1
done
check_range "the interrupt comes some misses late" "$(figure most_skid)" 1 100
check_range "and in the code that missed" "$(figure in_kernel)" 0 5

sample 1 kernel $loads 1000
check_samples "the kernel's misses interrupt too" 1000
check_near "in the kernel" "$(figure in_kernel)" "$(figure samples)" 5

sample 1 kernel $loads 30
check_range "they go on after an overflow within their handler, % of periods" $(($(figure samples) * 30 * 100 / $(figure count))) 70 100

if [[ $PMEMU_LAB_CPU != zen* ]]; then
	sample 1 user 60006a3 5000000
	check_samples "so do stall cycles" 5000000
fi

echo 1000 >/proc/sys/kernel/perf_event_max_sample_rate
sample 1 user $loads 1000
check_range "over the most samples a second, perf throttles the event" "$(figure throttles)" 1 1000
check_range "which stops its counter" "$(figure count)" 1000 $(($(figure user_misses) * 3 / 4))

check_exit "an event that hits move has no interrupt" 1 'not supported' silicon-sample user c0 100000

finish
