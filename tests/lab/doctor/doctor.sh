#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --nodes 2
# debug: no
#
# doctor on a machine that can emulate, and with each fault of the counters and
# of the calibration. Only the module sees this PMU: CPUID shows none.

. tests/lab/lib/doctor.bash

parts='[.checks | .read_latency, .write_latency, .read_bandwidth, .write_bandwidth,
	.slow_node, .kernel_time | .status]'
# The trial of samples goes through perf, which stops the cores' counters but restores none.
uncore_and_targets() { snapshot | grep -v ^cpu; }
running_counters() {
	local value

	registers | awk '$2 ~ /^0x18[6-9]$/ { print $3 }' | while read -r value; do
		((!(value >> 22 & 1))) || echo "$value"
	done
}
found=$(uncore_and_targets)

as_root
check_json "root's doctor tries the machine, which passes" "$report" \
	"$status == 0 and .can_emulate and .tried and .backend == \"direct\" and
	(.cpu_name | test(\"Skylake\")) and .checks.counters.status == \"ok\" and
	($parts | all(. == \"ok\" or . == \"limited\"))"
check_eq "and leaves no target, no counter running and the uncore as it was" "$(uncore_and_targets)$(running_counters)" "$found"
finds "a missing calibration is no obstacle" 0 calibration 'ok: none is stored'
check "and the one that it made is not kept" test ! -e /var/lib/pmemu/calibration.json

must sysctl -q kernel.perf_event_paranoid=3
as_user
check_json "a plain user's foresees every part from the table" "$report" \
	"$status == 0 and (.tried | not) and .can_emulate == null and .model == \"unified\" and
	$parts == [\"ok\", \"limited\", \"ok\", \"limited\", \"ok\", \"ok\"]"
finds "and that Skylake counts no non-temporal stores" 0 write_bandwidth 'limited: expected.*non-temporal'
finds "and says what the user lacks" 0 permission 'limited: permission denied.*; run it as root'
finds "and what it could not try" 0 counters 'unknown: .*Permission denied; .*sudo pmemuctl doctor'
must sysctl -q kernel.perf_event_paranoid=2
as_user
finds "where perf allows, it tries the counters there" 0 counters 'ok: .*instructions'

echo 1 >"$silicon/hold"
as_root
finds "held counters" 1 counters 'obstacle: .*; .* end those'
as_user
finds "a plain user sees them too" 1 counters 'obstacle: the counters are held.*; end '
echo 0 >"$silicon/hold"

echo 1 >"$silicon/watchdog"
as_root
finds "the NMI watchdog is no obstacle" 0 run 'ok: .*back end perf'
echo 'backend = "direct";' >"$PMEMU_CONFIG"
as_root
finds "but for the back end direct" 1 counters 'obstacle: .*NMI watchdog.*; .*nmi_watchdog=0'
stand_in /proc/sys/kernel/nmi_watchdog 1
# A user's run takes the machine's back end, and root's doctor only borrowed one.
must send-request 2 4=1 >/dev/null
as_user
finds "which a plain user is told too" 1 counters 'obstacle: the NMI watchdog.*; .*auto'
echo 0 >"$silicon/watchdog"
must send-request 2 4=0 >/dev/null

# The stored calibration is this machine's once the machine has no id.
echo "0 0" >"$silicon/step"
: >/etc/machine-id
must mkdir -p /var/lib/pmemu
memory_kib=$(awk '$1 == "MemTotal:" { print $2 }' /proc/meminfo)

# store CPU HUGE_PAGES
store() {
	cat >/var/lib/pmemu/calibration.json <<-END
		{ "format": 1, "measured": "2026-01-02", "interrupt_cost_ns": 0,
		  "machine": { "cpu": "$1", "brand": "pmemu lab (skx)", "cache_kib": 256,
		    "nodes": 2, "memory_mib": $((memory_kib / 1024)), "machine_id_hash": "" },
		  "pairs": [ { "cpu_node": 0, "memory_node": 0, "dram_latency_ps": 123000,
		    "stall_per_miss_ps": 67000, "latency_noise_bp": 0, "stall_noise_bp": 0,
		    "huge_pages": $2 } ] }
	END
}

store GenuineIntel-6-55-4 true
as_root
finds "counters that do not count" 1 counters 'obstacle: the counters do not count.*; .*bare metal'
finds "a current calibration" 1 calibration 'ok: .*123ns, measured 2026-01-02'
echo "0 1" >"$silicon/step"
must umount /proc/sys/kernel/nmi_watchdog

uncore=/sys/devices/system/cpu/intel_uncore_frequency/uncore00
must mkdir -p "$tmp/cpu/${uncore#*/cpu/}"
for value in elc_low_threshold_percent:10 min_freq_khz:800000 max_freq_khz:2200000; do
	echo "${value#*:}" >"$tmp/cpu/${uncore#*/cpu/}/${value%:*}"
done
must mount -t overlay -o "lowerdir=$tmp/cpu:/sys/devices/system/cpu" uncore /sys/devices/system/cpu
as_user
finds "an uncore whose clock follows the load" 0 uncore_clock 'limited: .*; .*min_freq_khz'
must umount /sys/devices/system/cpu

store GenuineIntel-6-55-7 true
as_user
finds "a stale one" 0 calibration 'limited: stale: the CPU has changed.*; .*pmemuctl calibrate'
store GenuineIntel-6-55-4 false
as_user
finds "one without huge pages" 0 calibration 'limited: .*huge pages.*; .*madvise'
store GenuineIntel-6-55-4 perhaps
as_user
finds "a corrupt one" 1 calibration 'obstacle: .*corrupt.*; .*pmemuctl calibrate'

finish
