#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# when: full
#
# pmemuctl under Slurm with no plugin, and the cluster of slurm.bash itself.

. tests/lib.sh
. tests/lab/lib/slurm.bash

start_slurm
check_eq "each node has its own name" "$(as_user alice srun -N2 hostname | sort | xargs)" "n1 n2"

capture as_user alice srun pmemuctl run --latency 300ns --json -o - -- true
check_json "a member's task runs pmemuctl" "$stdout" '.threads_seen == 1'
check_exit "an outsider's cannot" 125 'permission denied' \
	as_user outsider srun pmemuctl run --latency 300ns -- true

# shellcheck disable=SC2016
job=$(as_user alice sbatch --parsable -w n2 \
	--wrap 'touch "ran${SLURM_RESTART_COUNT:-0}"; [ -e ran1 ] || sleep infinity')
must await_slurm test -e "$tmp/alice/ran0"
crash_node n2
restart_slurmd n2
check "a job outlives a crash of its node" await_slurm job_is "$job" COMPLETED
check "  by running again" test -e "$tmp/alice/ran1"

finish
