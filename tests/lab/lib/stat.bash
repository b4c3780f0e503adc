# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What the tests of pmemuctl stat share. They spell events as perf does, and so
# need no event files.

. tests/lab/lib/core.bash

reads=cha/event=0x50,umask=0x3/
writes=cha/event=0x50,umask=0xc/
load_misses=cpu/event=0xd1,umask=0x20/
instructions=cpu/event=0xc0/

# count OPTION... -- COMMAND... leaves the JSON report in $report.
count() {
	capture pmemuctl stat --json -o "$tmp/report" "$@"
	((status == 0)) || bail "status $status from stat $*: $stderr"
	report=$(<"$tmp/report")
}

# begin_counting OPTION... returns once a session counts for $pid. Sets counter.
begin_counting() {
	rm -f "$tmp/report"
	pmemuctl stat --json -o "$tmp/report" --pid "$pid" "$@" 2>"$tmp/complaints" &
	counter=$!
	until [[ $(pmemuctl status --json) == *"\"pid\": $counter,"* ]]; do
		[[ -d /proc/$counter ]] || bail "stat $* did not start: $(<"$tmp/complaints")"
	done
}

# Waits for that to end. Sets status, stderr and report.
end_counting() {
	wait "$counter"
	status=$?
	stderr=$(<"$tmp/complaints")
	report=$(<"$tmp/report")
}

# lab_count NAME prints the lab's count for CPU 1.
lab_count() { lookup "$(labctl counts 1)" "$1"; }

# check_traffic READS WRITES LAB_READS LAB_WRITES NR_BOXES
#
# Each socket's CPU uses the other's memory, and all four figures differ.
check_traffic() {
	local found figures socket

	found=$(registers)
	count --per-box -e "$1,$2" -- lab-traffic sh -c '
		numactl --cpunodebind=0 --membind=1 workload dirty 300000 load 200000 &
		numactl --cpunodebind=1 --membind=0 workload dirty 400000 load 250000
		wait'
	read -ra figures < <(jq -r --argjson lab "$stdout" "[.events[].sockets[].count,
		\$lab[].$3, \$lab[].$4] | @tsv" <<<"$report")
	note "counted, then the lab's: ${figures[*]}"
	for socket in 0 1; do
		check_near "socket $socket's reads are the lab's" "${figures[socket]}" "${figures[socket + 4]}" 1
		check_near "socket $socket's writes are the lab's" "${figures[socket + 2]}" "${figures[socket + 6]}" 1
	done
	check_json "each of $5 boxes has its share, and the parts add up" "$report" "all(.events[];
		.count == ([.sockets[].count] | add) and all(.sockets[];
			[.boxes[].box] == [range($5)] and .count == ([.boxes[].count] | add) and
			all(.boxes[]; .count > 0)))"
	check "the registers are as they were found" registers_are "$found"
}

# check_iio NR_BOXES: the lab's IIO boxes count only their clock.
check_iio() {
	local found

	found=$(registers)
	count --per-box -e iio/event=0x1/ -- true
	check_json "each of $1 IIO boxes counts" "$report" \
		"[.events[0].sockets[].boxes | map(select(.count > 0)) | length] == [$1, $1]"
	check "and is restored" registers_are "$found"
}

# check_core EVENT LAB_COUNT counts a process that is already running, on CPU 1.
check_core() {
	local before

	hold thread load 20000 end fork exec load 30000 end load 10000 join
	begin_counting -e "$1"
	before=$(lab_count "$2")
	release "$held"
	end_counting
	check_eq "stat --pid ends with the process" "$status$stderr" 0
	check_near "its threads' and children's $2 are the lab's" "$(got count)" \
		$(($(lab_count "$2") - before)) 1
}

# check_beside_target STAT_EVENT: both stat and a target get a process's misses.
check_beside_target() {
	local before loads

	hold load 40000
	# On two sockets the target would take every counter that it finds.
	begin_counting -e "$1"
	slow "$pid" 300 --model stalls
	before=$(labctl counts 1)
	release "$held"
	end_counting
	loads=$(($(lab_count load_misses) - $(lookup "$before" load_misses)))
	check_near "beside a target on the same process, stat has the lab's misses" "$(got count)" "$loads" 1
	collect "$pid"
	check_delay "and the target its delay" "$loads" 300
	check_eq "with nothing degraded" "$status $(got degraded)" "0 null"
}
