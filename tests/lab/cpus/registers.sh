#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What the module does to the PMU, and that it leaves it as it was found.

. tests/lab/lib/core.bash
. tests/lab/lib/encodings.bash

online=/sys/devices/system/cpu/cpu1/online
found=$(registers)

check_every_model

# The counters start 2 ms short of wrapping.
hold load 60000 switches 100 gate "$tmp/busy"
before=$(misses) wraps=$(pmu_stat wraps)
# Within these bounds the timer ends every epoch. overflow.sh has the other kind.
echo 'epoch = { min = "100us"; max = "1ms"; };' >"$tmp/timer.conf"
PMEMU_CONFIG=$tmp/timer.conf slow "$pid" 300 --model stalls
writes=$(pmu_stat msr_writes) reads=$(pmu_stat counter_reads)
release "$held"
reach busy
check_eq "switches and timers write no register" "$(pmu_stat msr_writes)" "$writes"
check_range "though they read the counters" $(($(pmu_stat counter_reads) - reads)) 400 100000000
check_range "the stall and cycle counters wrap" $(($(pmu_stat wraps) - wraps)) 3 100
release busy
wait "$pid"
eventually "the end of the last target restores every register" registers_are "$found"
missed=$(($(misses) - before))
collect "$pid"
check_delay "a wrap does not change the delay" "$missed" 300

hold forever
slow "$pid" 300
release "$held"
must wait_until exceeds "$pid" paid_ns 0
must echo 0 >"$online"
check_eq "a CPU that goes offline is restored" "$(registers | grep ^cpu1)" \
	"$(grep ^cpu1 <<<"$found")"
look "$pid"
eventually "its thread pays on another CPU" exceeds "$pid" paid_ns "$(got paid_ns)"
must echo 1 >"$online"
check_programming "a CPU that comes online is programmed" 1 unified
must taskset -pc 1 "$pid" >/dev/null
look "$pid"
eventually "and the thread pays there again" exceeds "$pid" paid_ns "$(got paid_ns)"
check_eq "hotplug does not degrade the target" "$(got degraded)" null
check_keeps_up "nor does it lose debt" "$pid"

running=$pid
sleeper
slow "$pid" 1000 --model stalls
check "rmmod succeeds with live targets" rmmod pmemu
check_eq "rmmod restores every register" "$(registers)" "$found"
check "the processes live on" kill -0 "$running" "$pid"
check "the counters are free again" sh -c "echo 1 >$silicon/hold && echo 0 >$silicon/hold"
finish_off "$running"
must insmod "$PMEMU_KO"

slow "$pid" 300
check_exit "a target shuts perf out" 1 'busy' bash -c "echo 1 >$silicon/hold"
echo "1 0x186 0x4100c0" >"$silicon/wrmsr"
eventually "a rewritten select degrades the target" \
	reports "$pid" degraded "another program, or a suspend, rewrote a counter's control register"
collect "$pid"
finish_off "$pid"
check_eq "stop restores that register too" "$(registers)" "$found"

run=(pmemuctl run "${calibrated[@]}" --latency 110ns -o /dev/null --)
rewrite="echo 1 0x38f 0 >$silicon/wrmsr"
check_exit "a degraded run warns and exits 125" 125 'warning: .*degraded: .*rewrote' \
	"${run[@]}" sh -c "$rewrite"
check_exit "unless the command failed" 3 'degraded' "${run[@]}" sh -c "$rewrite; exit 3"

# upset NAME BACKEND REASON FILE LINE writes LINE to a control of the lab.
upset() {
	slow "$pid" 110
	must wait_until exceeds "$pid" epochs 10
	check_eq "$1: all is well before" "$(got backend) $(got degraded)" "$2 null"
	eventually "$1 degrades the target" upset_shows "${@:3}"
	must echo 1 1 >"$silicon/step"
	collect "$pid"
}
upset_shows() {
	echo "$3" >"$silicon/$2" && look "$pid" && [[ $(got degraded) == *"$1"* ]]
}

spawn forever
slow "$pid" 110 --paused
must echo 1 0 >"$silicon/step"
must pmemuctl resume --pid "$pid" >/dev/null
eventually "counters that never count degrade the target" upset_shows 'stood still' step "1 0"
must echo 1 1 >"$silicon/step"
collect "$pid"
upset "a stop of the counters" direct 'stood still' step "1 0"
upset "a jump of ten milliseconds" direct jumped jump "1 $((1 << 29))"
must echo 1 >"$silicon/watchdog"
upset "counting backwards" perf jumped step "1 -1"
# Perf does not know when its registers are wiped, as they are by a suspend.
for msr in 0x186 0x38d 0x38f; do
	upset "clearing $msr" perf suspend wrmsr "0 $msr 0"
done
finish_off "$pid"

check_eq "no access to a register has faulted" "$(pmu_stat faults)" 0
finish
