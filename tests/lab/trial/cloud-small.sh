#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine cloud-small --no-spin --speed 1
# kernels: 6.12
#
# Where every event beyond L2 reads 0, each way to start is refused, though the
# figures are given and nothing calibrates.

. tests/lab/lib/libraries.bash

named='l3_stalls \(MEMORY_ACTIVITY.STALLS_L3_MISS\) counted 0 in .* pointer chase'
device=("${calibrated[@]}" --latency 450ns)

refused "run" 125 "'echo' was not run: .*$named.*l3_misses" pmemuctl run "${device[@]}" -- echo ran
refused "run, with a model by name" 125 "$named" \
	pmemuctl run "${device[@]}" --model stalls -- echo ran
sleeper
refused "start" 1 "pid $pid: .*$named" pmemuctl start "${device[@]}" --pid "$pid"
refused "sweep" 1 "$named" pmemuctl sweep "${device[@]}" -- echo ran
refused "libnvmemul" 255 "$named" env LD_PRELOAD="$BUILD/libnvmemul.so" echo ran

cat >>"$PMEMU_CONFIG" <<'END'
devices = { slow = { latency = "450ns"; }; };
rules = ( { cgroup = "/slow"; device = "slow"; } );
END
refused "pmemud" 69 "$named" pmemud --config "$PMEMU_CONFIG"
check_match "no trial has left a target" "$(pmemuctl status)" 'No targets'

finish
