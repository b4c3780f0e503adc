#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu v6
# when: full
#
# On a version 6 PMU no reservation keeps perf out, so pmemu goes through it.

. tests/lab/lib/core.bash
. tests/lab/lib/encodings.bash

export PMEMU_CONFIG=$tmp/pmemu.conf

hold load 20000
echo 'cpu = { like = "gnr"; }; backend = "direct";' >"$PMEMU_CONFIG"
refused "the direct back end is refused" 1 'version 6 PMU.*auto or perf' \
	pmemuctl start "${calibrated[@]}" --latency 300ns --pid "$pid"

echo 'cpu = { like = "gnr"; };' >"$PMEMU_CONFIG"
slow "$pid" 300
check_counting auto "$four, l3_miss_cycles, instructions" perf
check_eq "pmemu itself writes no register" "$(pmu_stat msr_writes)" 0

finish
