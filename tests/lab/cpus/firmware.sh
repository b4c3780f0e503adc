#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine firmware --smp 4
# kernels: 6.12
#
# Firmware holds a counter, and perf is dear to set up on many CPUs.

. tests/lab/lib/core.bash
. tests/lab/lib/encodings.bash

hold load 20000 store 5000
slow "$pid" 300
check_counting "auto falls back" "$four" perf

sleeper
setups=$(pmu_stat perf_setups)
check_match "a start tries its events on every CPU" \
	"$(send-request 3 "2=$pid" 4+ 1=300 end 5+ 1=100000 2=67000 end)" '^accepted'
check_eq "but sets perf up only once" $(($(pmu_stat perf_setups) - setups)) 1
collect "$pid"
check "and lets go of it" sh -c "echo 1 >$silicon/hold && echo 0 >$silicon/hold"

echo 'backend = "direct";' >"$tmp/pmemu.conf"
PMEMU_CONFIG=$tmp/pmemu.conf refused "the direct back end names the firmware" 1 'firmware.*back end perf' \
	pmemuctl start "${calibrated[@]}" --pid "$pid" --latency 300ns
finish_off "$pid"

finish
