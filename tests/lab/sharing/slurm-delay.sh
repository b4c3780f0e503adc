#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --speed 10
# needs: slurm-plugin
# when: full
#
# A Slurm task is charged for all its misses, though it makes them at once.

. tests/lib.sh
. tests/lab/lib/slurm.bash

misses=1000000

slurm_nodes=(n1)
prepare_slurm
plug_in
start_slurm

must as_user alice srun --pmemu-latency=1100ns workload load $misses
report=$(<"$tmp/alice/pmemu-1-0-0.json")
check_near "each miss costs the difference from DRAM" "$(jq .computed_ns <<<"$report")" \
	$((misses * 1000)) 10
check_near "  which is paid" "$(jq '.paid_ns + .credited_ns' <<<"$report")" $((misses * 1000)) 10

finish
