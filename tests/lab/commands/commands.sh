#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1 --no-load
# debug: no
#
# pmemuctl's commands as a user meets them: refusals, statuses and reports.

. tests/lab/lib/core.bash

start=(pmemuctl start "${calibrated[@]}")
run=(pmemuctl run "${calibrated[@]}" --latency 300ns)
nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)

# unmoved NAME STATUS STDERR_REGEX COMMAND...
unmoved() {
	refused "$@"
	check_eq "$1: nothing changes" "$(snapshot)" "$expected"
}

sleeper
expected=$(snapshot)
unmoved "no module" 1 'not loaded.*insmod' "${start[@]}" --latency 300ns --pid "$pid"
refused "no module: run runs nothing" 125 'not loaded' "${run[@]}" -- echo ran
must insmod "$PMEMU_KO"

unmoved "a bare number" 2 'no unit.*300ns' "${start[@]}" --latency 300 --pid "$pid"
unmoved "below DRAM" 2 'below .*DRAM.*100ns or more' "${start[@]}" --latency 99ns --pid "$pid"
unmoved "above the limit" 2 'above 100 ?us' "${start[@]}" --latency 101us --pid "$pid"
unmoved "no --pid" 2 '--pid' "${start[@]}" --latency 300ns
unmoved "a missing pid" 1 'no such process.*ps' "${start[@]}" --latency 300ns --pid 4000000
unmoved "a kernel thread" 1 'kernel thread' "${start[@]}" --latency 300ns --pid 2
# The build directory may be closed to other users.
must cp "$BUILD/pmemuctl" /run
unmoved "no permission" 1 'permission denied.*sudo' \
	"${nobody[@]}" /run/pmemuctl start --latency 300ns --pid "$pid"
unmoved "root without CAP_SYS_ADMIN" 1 'CAP_SYS_ADMIN' \
	setpriv --bounding-set -sys_admin "${start[@]}" --latency 300ns --pid "$pid"

must echo 1 >"$silicon/hold"
unmoved "held counters" 1 'NMI watchdog.*nmi_watchdog=0' "${start[@]}" --latency 300ns --pid "$pid"
refused "held counters: run runs nothing" 125 'was not run' "${run[@]}" -- echo ran
must echo 0 >"$silicon/hold"

# On the last CPU, so that the first has been programmed and must be restored.
must echo "1 0x188 0x410000" >"$silicon/wrmsr"
expected=$(snapshot)
unmoved "an enabled counter" 1 'already switched on' "${start[@]}" --latency 300ns --pid "$pid"
must echo "1 0x188 0" >"$silicon/wrmsr"

slow "$pid" 300
counting=1
expected=$(snapshot)
unmoved "a second target" 1 'already has a target.*pmemuctl set' \
	"${start[@]}" --latency 500ns --pid "$pid"
unmoved "set below DRAM" 1 'below .*DRAM' pmemuctl set --latency 50ns --pid "$pid"
unmoved "stop with no target" 1 'no such target' pmemuctl stop --pid 1

for spelling in 300ns '300 NS' 0.3us 0.3µs; do
	must pmemuctl set --pid "$pid" --latency 100us >/dev/null
	report=$(pmemuctl set --json --pid "$pid" --latency "$spelling")
	check_eq "'$spelling' is 300 ns" "$(got read_latency_ns)" 300
done

keys='["id", "pid", "read_latency_ns", "model", "threads", "epochs", "computed_ns",
	"paid_ns", "credited_ns", "owed_ns", "dropped_ns", "degraded", "machine",
	"kernel", "calibration", "version"]'
check_json "status --json has its keys" "$(pmemuctl status --json)" \
	".targets | length == 1 and (.[0] | $keys - keys == [] and .pid == $pid)"
report=$(pmemuctl status)
for fact in "$(uname -r | sed 's/+/[+]/g')" GenuineIntel-6-55-4 'DRAM 100 ?ns' 'model unified' 'pmemu [0-9]+\.'; do
	check_match "a report names $fact" "$report" "$fact"
done
check_match "a target that has not run is warned only of its changes" "$(grep warning <<<"$report")" \
	'^ *warning +the device was changed[^[:cntrl:]]*$'

first=$pid
spawn name $'a"\e[2J\n\xff\\%n' gate "$tmp/named"
reach named
slow "$pid" 300
report=$(pmemuctl status --threads)
check_match "a hostile name is escaped in text" "$report" 'a"\\x1b\[2J\\x0a\\xff'
check_eq "and no raw byte of it is printed" "$(grep -ac '[^[:print:]]' <<<"$report")" 0
check_json "and in JSON" "$(pmemuctl status --json --threads --pid "$pid")" \
	'.targets[0] | .comm == .thread_list[0].comm and (.comm | startswith("a\"\\x1b"))'
check_json "stop --all reports each target" "$(pmemuctl stop --all --json)" \
	'[.targets[].state] == ["stopped", "stopped"]'
finish_off "$first" "$pid"

check_exit "run reports on stderr" 0 'read latency 300 ?ns' "${run[@]}" -- echo out
check_eq "and leaves stdout to the command" "$stdout" out
check_exit "run passes on a status" 42 '' "${run[@]}" -- sh -c 'exit 42'
check_exit "run gives 128+N for a signal" 143 '' "${run[@]}" -- sh -c 'kill $$'
check_exit "run gives 127 for no such command" 127 'cannot run' "${run[@]}" -- /absent
check_exit "run gives 126 for one that cannot run" 126 'cannot run' "${run[@]}" -- /etc/passwd
check_exit "-o keeps stderr clear" 0 '^$' "${run[@]}" --json -o "$tmp/report" -- true
check_json "run --json writes one target" "$(<"$tmp/report")" \
	"$keys - keys == [] and .degraded == null and .state == \"ended\""
refused "a bad -o runs nothing" 125 'cannot write' "${run[@]}" -o /absent/report -- echo ran
check_json "run leaves no target behind" "$(pmemuctl status --json)" '.targets == []'
check_exit "a run that loses the module says so" 125 'unloaded' "${run[@]}" -- rmmod pmemu

finish
