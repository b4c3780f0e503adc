#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load --nodes 2
# kernels: 6.12
# when: full
#
# predict charges another socket's memory from its own latency, 160 ns.

. tests/lab/lib/predict.bash

given=("${predict[@]}" "${calibrated[@]}" --json)
count=$(misses_of "${chase[@]}")

check_delay "local memory" $((count * 200)) '.far_share < 0.1' "${given[@]}" -- "${chase[@]}"
check_delay "remote memory" $((count * 140)) '.far_share > 0.9' \
	"${given[@]}" -- numactl --membind=0 "${chase[@]}"
check_delay "half of each" $((count * 170)) '(.far_share - 0.5 | fabs) < 0.1' \
	"${given[@]}" -- taskset -c 1 workload place 50 load 200000
finish
