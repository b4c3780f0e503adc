#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --nodes 2 --smp 4 --no-spin --speed 1
# kernels: debug
# when: full
#
# The refusals, formats and clean-up of pmemuctl stat. CPUs 2 and 3 are socket 1.

. tests/lab/lib/stat.bash

# With no spin, only clocks count.
ticks=cha/event=0x0/
cycles=cpu/event=0x3c/k
demand_reads=cha/event=0x35,umask=0x21,config1=0x4043300000000/
ownership=cha/event=0x35,umask=0x21,config1=0x4003300000000/
occupancy=cha/event=0x36,umask=0x21,config1=0x4043300000000/
found=$(registers)

stat_refuses() { refused "$1" 125 "$2" pmemuctl stat "${@:3}" -- echo ran; }
register() { [[ $(registers) =~ $1\ $2\ (0x[0-9a-f]+) ]] && echo "${BASH_REMATCH[1]}"; }
wrmsr() { echo "$*" >"$silicon/wrmsr"; }
set_online() { echo "$2" >"/sys/devices/system/cpu/cpu$1/online"; }
asks() { check_match "$1" "$("${@:3}")" "^$2"; }

stat_refuses "no event" 'nothing to count'
stat_refuses "two formats" 'do not go together' -e "$ticks" --json --csv
stat_refuses "a process and a command" 'either --pid' -e "$ticks" --pid $$
stat_refuses "an interval with no unit" 'no unit' -e "$ticks" -I 1000
stat_refuses "a unit outside MSR space gets perf's command" \
	"perf stat -e 'uncore_imc/event=0x4,umask=0x3/' -a -- echo ran$" -e "$ticks,imc/event=0x4,umask=0x3/"
stat_refuses "a filter conflict names both events" '0x40433.* and .*0x40033.*filter' \
	-e "$demand_reads,$reads,$ownership"
stat_refuses "a fifth event for a box is named" 'event=0x50,umask=0x8.*no counter' \
	-e "$(printf 'cha/event=0x50,umask=%s/,' 1 2 4)$ticks,cha/event=0x50,umask=8/"
stat_refuses "and a fifth for the core" 'event=0xd1,umask=0x10.*counters' \
	-e "$(printf 'cpu/event=0xd1,umask=%s/,' 1 2 4 8)cpu/event=0xd1,umask=0x10/"
stat_refuses "an extension that this CPU lacks" 'select registers lack|umask' \
	-e cha/event=0x35,umask=0xc817fe01/
refused "a process that does not exist" 125 'process' pmemuctl stat -e "$cycles" --pid 999999

select=$(register socket1 0xe53)
wrmsr 2 0xe53 0x400350
stat_refuses "a box that another program has enabled" 'another program' -e "$ticks"
wrmsr 2 0xe53 "$select"

asks "a second session on one socket" EALREADY ask-count twice
asks "a reading with no session" ENOTCONN ask-count read
asks "the most events" accepted ask-count events 32
asks "one more" E2BIG ask-count events 33
asks "the most sessions" accepted ask-count sessions 16
asks "one more" ENOSPC ask-count sessions 17
asks "an unknown unit" ERANGE ask-count event 3 0x350 0 0
asks "an enable bit" EINVAL ask-count event 1 0x400350 0 0
asks "an interrupt bit" EINVAL ask-count event 0 0x1000c0 0 $$
asks "a core event with no process" EINVAL ask-count event 0 0xc0 0 0
asks "a kernel thread" ESRCH ask-count event 0 0xc0 0 2
check "no refusal has changed a register" registers_are "$found"
asks "every access that faults is noticed" '[0-9]{3} refused, then accepted' ask-count faults

check_exit "the command's status passes through" 7 'Over .*socket 1' \
	pmemuctl stat -e "$ticks" -- sh -c 'exit 7'
check_exit "so does its death" 143 'CPU time' pmemuctl stat -e "$cycles" -- sh -c 'kill $$'
check_exit "a command that is not found" 127 'cannot run' pmemuctl stat -e "$cycles" -- /nowhere
check_exit "stat goes around run" 0 'CPU time' pmemuctl stat -e "$cycles" -- \
	pmemuctl run --latency 300ns "${calibrated[@]}" --model misses -- true

count -e "$reads,$writes,$ticks,$occupancy,cha_3/event=0x0/,iio/event=0x1/" --per-box -- true
check_json "a full box fits in any order, and one box can be chosen" "$report" \
	'[.events[4].sockets[].boxes[].box] == [3, 3] and .events[4].count > 0 and .events[5].count > 0'
capture pmemuctl stat --csv --threads -e "$cycles,$ticks" -- workload name '=a,"b"'
check_match "CSV has a header" "$stderr" '^time_s,elapsed_s,name,unit,socket,box,tid,comm,count,value,'
check_match "a row for each socket" "$stderr" ',1,,,,[1-9][0-9]*,[1-9][0-9]*,,false,,'
check_match "and a name stays text" "$stderr" ",\"'=a,\"\"b\"\"\",[1-9]"

printf '2\r\n43\r\n37 elapsed cycles\r\n' >"$tmp/data.pcl"
count --pcl "$tmp/data.pcl" -- true
check_json "a PCL list is counted" "$report" \
	'[.events[].name] == ["PCL_INSTR", "PCL_ELAPSED_CYCLES"] and .events[1].value > 0'

has_lines() { (($(wc -l <"$tmp/report") >= $1)); }
sleeper
begin_counting -e "$ticks,$cycles" -I 5ms
must wait_until has_lines 3
kill -TERM "$counter"
end_counting
check_eq "a signal ends the counting well" "$status$stderr" 0
# shellcheck disable=SC2016
check_json "intervals follow each other, with only their own counts" "$(jq -s . <<<"$report")" '
	((map(.elapsed_s) | add) - last.time_s | fabs) < 1e-6 and
	all(.events[0].count > 0) and last.events[1].count == 0'

begin_counting -e "$demand_reads,$cycles"
stat_refuses "another session's filter" '0x40033.*filter' -e "$ownership"
count -e "$demand_reads,$ticks" -- true
check_json "but sessions share the boxes" "$report" '.events[1].count > 0 and .degraded == null'
finish_off "$counter"
check "a killed client leaves the registers as found" registers_are "$found"

# disturb NAME MSR VALUE changes a register of socket 1, and puts it back.
disturb() {
	local before

	before=$(register socket1 "$2")
	begin_counting -e "$demand_reads"
	wrmsr 2 "$2" "$3"
	kill -TERM "$counter"
	end_counting
	check_json "$1 degrades its socket alone" "[$status, $report]" \
		'.[0] == 125 and [.[1].events[0].sockets[].degraded != null] == [false, true]'
	left=$(register socket1 "$2")
	wrmsr 2 "$2" "$before"
}
disturb "a rewritten filter" 0xe26 0x3b
disturb "a frozen box" 0xe20 0x100
disturb "a counter that is set back" 0xe28 0x800000000000
disturb "a rewritten select" 0xe21 0x400350
check_eq "and what the other program wrote stays" "$left" 0x400350

check_exit "a core counter that is set back degrades the count" 125 degraded \
	pmemuctl stat -e "$instructions" -- taskset -c 1 sh -c "echo 1 -1000000000000 >$silicon/jump"
found=$(registers)

begin_counting -e "$ticks,$cycles"
set_online 2 0
set_online 2 1
set_online 3 0
kill -TERM "$counter"
end_counting
check_json "a socket counts on while it has a CPU" "[$status, $report]" '.[0] == 0 and .[1].degraded == null'
begin_counting -e "$ticks"
set_online 2 0
check_eq "it is restored before its last one goes" \
	"$(grep socket1 "$silicon/registers")" "$(grep socket1 <<<"$found")"
set_online 3 1
check_eq "programmed again when one returns" "$(register socket1 0xe01)" 0x400000
kill -TERM "$counter"
end_counting
check_match "and marked" "$status $stderr" '^125 .*no CPU online'
set_online 2 1

# The users need no account, but must be able to reach the programs.
must chmod 755 "$tmp"
must cp "$(command -v pmemuctl)" /bin/true "$tmp"
must chmod u+s "$tmp/true"
as_user() { setpriv --reuid=60001 --regid=60001 --groups=60000 "$tmp/$1" "${@:2}"; }
user_refused() { refused "$1" 125 "permission denied.*$2" as_user pmemuctl stat "${@:3}"; }

user_refused "a plain user counts nothing" group -e "$instructions" -- true
must ask-module set-group 60000
check_exit "a member counts their own command" 0 'CPU time' as_user pmemuctl stat -e "$instructions" -- true
user_refused "but not the kernel" kernel -e "$cycles" -- true
refused "nor the other thread of a core" 125 any-thread \
	as_user pmemuctl stat -e cpu/event=0x3c,any=1/ -- true
asks "a bit that perf would drop" ENODEV ask-count event 0 0x100000000c4 0 $$
user_refused "nor the uncore" uncore -e "$ticks" -- true
user_refused "nor another's process" another -e "$instructions" --pid "$pid"
check_exit "a program that gains privilege is left out, and that is said" 125 'degraded.*privileges' \
	as_user pmemuctl stat -e "$instructions" -- "$tmp/true"
must rmmod pmemu
must insmod "$PMEMU_KO"

found=$(registers)
begin_counting -e "$ticks,$cycles"
check "the module unloads under a session" rmmod pmemu
check "and restores the registers" registers_are "$found"
release "$held"
end_counting
check_match "the client says so" "$status $stderr" '^125 .*lost.*unloaded'

finish
