#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# debug: no
# needs: library-users
# shellcheck disable=SC2016
#
# pmemuctl sweep. Its commands print made-up figures, so no check needs a time.

. tests/lab/lib/libraries.bash

cd "$tmp" || exit
sweep=(pmemuctl sweep "${calibrated[@]}" --latency '300ns,1us')
plot=()
! command -v gnuplot >/dev/null || plot=(--plot figure.svg)
column() { cut -d, -f"$1" runs.csv | tail -n +2 | paste -sd' '; }

# --prepare numbers the runs, and the fourth fails with a figure that would show.
echo 0 >count
check_exit "a failed run fails the sweep" 1 '300ns: failed: .*status 3: 9000 ops.*1 of the 9' \
	"${sweep[@]}" --runs 3 --csv runs.csv --json runs.json --metric "it's \`x\`=([0-9]+) ops" \
	"${plot[@]}" --prepare 'read n <count; echo $((n + 1)) >count' -- \
	sh -c 'read n <count; [ $n = 4 ] && { echo 9000 ops; exit 3; }; echo $n ops'
check_match "the chart has it left out" "$stdout" 'native +6 .*300ns +5.5 .*#+ \(1 of 3 runs left out'
check_eq "the points take turns" "$(column 1)" "native 300ns 1us 300ns 1us native 1us native 300ns"
check_eq "the CSV has no figure for it" "$(column 10)" "1 2 3  5 6 7 8 9"
check_json "the JSON has medians of good runs, and their origin" "$(<runs.json)" \
	'[.points[] | .metrics[].median, .bad_runs] == [6, 0, 5.5, 1, 5, 0] and .complete and
	.runs[3].status == "failed" and
	.model == "unified" and .calibration.dram_latency_ns == 100 and .machine.cpu != null and .kernel != null'
if ((${#plot[@]})); then
	check_match "a metric's name stays text in the plot" "$(<figure.svg)" 's `x`<.*</svg>'
	for kind in png:PNG pdf:%PDF; do
		capture "${sweep[@]}" --runs 1 --plot "figure.${kind%:*}" -- true
		check "a plot as ${kind%:*}" grep -qa "${kind#*:}" "figure.${kind%:*}"
	done
else
	skip "the plot" "gnuplot is not installed"
fi

echo 0 >count
capture "${sweep[@]}" --json -- sh -c 'read n <count; echo $((n + 1)) >count; [ $n != 2 ] || kill -INT $PPID'
check_json "an interrupted sweep keeps its runs" "$stdout" \
	"$status == 130 and [.runs[].status] == [\"ok\", \"ok\", \"interrupted\"] and (.complete | not)"

capture "${sweep[@]}" --runs 1 --json -- sh -c 'pmemuctl stop --all'
check_json "a degraded run is marked" "$stdout" \
	'[.runs[].status] == ["ok", "degraded", "degraded"] and .points[1].time_s.median == null'

capture "${sweep[@]}" --runs 1 --json -- sh -c 'pmemuctl set --pid $$ --latency 2us; :'
check_json "so is one whose device was changed" "$stdout" \
	'[.runs[].status] == ["ok", "degraded", "degraded"] and (.runs[1].reason | test("was changed"))'

capture "${sweep[@]}" --runs 1 --json --metric 'ns=read_latency ([0-9]+)' --flush-latency 100us -- uses-quartz 10
check_json "libnvmemul leaves the baseline native" "$stdout" \
	'[.runs[] | .metrics.ns, .delay_ns > 0] == [0, false, 300, true, 1000, true]'

capture "${sweep[@]}" --runs 1 --json --csv runs.csv --no-kernel-time -- dd if=/dev/zero of=/dev/null bs=1M count=200
check_json "a run that is mostly in the kernel has the warning" "$stdout" \
	'.runs[1] | .kernel_share > 0.1 and (.warnings[0] | test("in the kernel"))'
check_eq "in the CSV too, whose rows are equally wide" \
	"$(grep -c 'in the kernel' runs.csv) $(sed 's/"[^"]*"//g; s/[^,]//g' runs.csv | uniq | wc -l)" "2 1"

capture pmemuctl sweep "${calibrated[@]}" --latency 300ns --write-bandwidth 1GB/s,unlimited --runs 1 -- true
check_match "a change of signals between points is named" "$stdout" 'other signals at some points'

spawn forever
capture "${sweep[@]}" --runs 1 --pid "$pid" --json --metric 'ns=read_latency_ns": ([0-9]+)' -- \
	sh -c "echo 'read_latency_ns\": 0'; sleep 0.1; pmemuctl status --json --pid $pid; :"
check_json "a server is slowed while its client runs" "$stdout" \
	'[.runs[].metrics.ns] == [0, 300, 1000]'
must mkdir -p cgroups
must mount -t cgroup2 none cgroups
must mkdir -p cgroups/slow/server
echo "$pid" >cgroups/slow/server/cgroup.procs
must pmemuctl start "${calibrated[@]}" --latency 2us --cgroup /slow >/dev/null
refused "a server that is slowed already is refused" 1 'slows the server already' \
	"${sweep[@]}" --pid "$pid" -- true
refused "by its cgroup too" 1 'slows the server already' "${sweep[@]}" --cgroup /slow/server -- true
must pmemuctl stop --cgroup /slow >/dev/null
must pmemuctl start "${calibrated[@]}" --latency 2us --cgroup /slow/server >/dev/null
refused "and by a cgroup below it" 1 'slows the server already' "${sweep[@]}" --cgroup /slow -- true
must pmemuctl stop --cgroup /slow/server >/dev/null
must pmemuctl start "${calibrated[@]}" --latency 2us --pid "$pid" >/dev/null
refused "and by one of its processes" 1 'slows the server already' "${sweep[@]}" --cgroup /slow -- true
must pmemuctl stop --pid "$pid" >/dev/null
capture "${sweep[@]}" --runs 1 --json --cgroup /slow -- \
	sh -c "pmemuctl start ${calibrated[*]} --latency 2us --pid $pid; :"
check_json "a target that comes later marks the runs, the baseline too" "$stdout" \
	'[.runs[].status] == ["degraded", "degraded", "degraded"] and (.runs[0].reason | test("another target"))'
must pmemuctl stop --pid "$pid" >/dev/null
finish_off "$pid"
must umount cgroups
refused "a client inside the server is refused" 1 'client would be slowed' "${sweep[@]}" --pid $$ -- true
refused "so is a latency below DRAM's, before any run" 1 'below' \
	pmemuctl sweep "${calibrated[@]}" --latency 50ns,1us --csv -- true
refused "and one file for two outputs" 1 'two outputs' "${sweep[@]}" --csv a.txt --json ./a.txt -- true
check_match "no target is left" "$(pmemuctl status)" 'No targets'

finish
