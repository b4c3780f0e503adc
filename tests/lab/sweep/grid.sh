#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# debug: no
# shellcheck disable=SC2016
#
# A sweep over devices, parameters and commands, and what surrounds each run.

. tests/lab/lib/sweep.bash

export PMEMU_CONFIG=$tmp/pmemu.conf
echo 'devices = { far = { latency = "900ns"; }; near = { latency = "300ns"; }; };' >pmemu.conf

# Each run notes what it was, and the fifth kills the sweep first. PPID is the sweep's.
note_run='read n <count; echo $((n + 1)) >count; [ $n != 4 ] || { kill -KILL $PPID; exit; }; printf "%s\n" "$0 {v}" >>ran; echo {n}'
grid=(pmemuctl sweep "${calibrated[@]}" --device 'far,near' --parameter 'n=2,1' --parameter 'v==a "b\, $c'
	--command "one=$note_run" --command "two=$note_run; echo 7" --metric 'last=[0-9]+'
	--runs 1 --csv r.csv --json r.json --resume)
echo 0 >count
capture "${grid[@]}" 2>/dev/null
check_json "a killed sweep has its runs" "$(<r.json)" '(.runs | length) == 4 and (.complete | not)'
rm r.json
check "it goes on from its CSV" "${grid[@]}"
check_match "and shows the runs and the time left" "$stderr" '4 of the 12 runs.*\[5/12\] two, n=2, v==a "b, \$c, far: .* to go'
check_eq "each point ran exactly once, with its value as text" "$(uniq -c ran | sed 's/^ *//')" '12 /bin/sh =a "b, $c'
check_json "with its command, parameters and device" "$(<r.json)" \
	'.complete and [.runs[] | "\(.parameters.n)\(.command_name) \(.point) \(.read_latency_ns) \(.metrics.last)"][0:7] ==
	["2one native null 2", "2one far 900 2", "2one near 300 2", "2two native null 7", "2two far 900 7", "2two near 300 7", "1one native null 1"]'
check_json "each is compared with its own baseline" "$(<r.json)" '[.points[].metrics.last.vs_native] | length == 12 and unique == [1]'
check_match "a parameter is a column" "$(head -1 r.csv)" ',sweep_parameters,n,v,'
refused "--resume refuses another parameter" 1 'other lists' "${grid[@]}" --parameter w=1
must pmemuctl plot -o csv.dat r.csv 2>/dev/null
must pmemuctl plot -o json.dat r.json 2>/dev/null
check "plot reads both files alike" cmp csv.dat json.dat

capture "${sweep[@]}" --runs 1 --warmup 1 --json --keep-output kept --parameter 'v=a/b c' \
	--prepare 'echo before >>steps' --cleanup 'echo after {v} >>steps' -- sh -c 'echo "$0" | tee -a steps; echo err >&2' '{v}'
check_eq "a warm-up is a run like any other" "$(paste -d, - - - <steps | uniq -c | xargs)" '4 before,a/b c,after a/b c'
check_json "but has no record" "$stdout" '[.runs[].output_files] == ["kept/1-v=a_b_c,native.1", "kept/2-v=a_b_c,300ns.1"]'
check_eq "each run's output is kept" "$(cat kept/2-*.{out,err} | xargs) $(find kept -type f | wc -l)" 'a/b c err 4'
check_exit "a cleanup that fails fails the sweep" 1 'cleanup ended with status 3' "${sweep[@]}" --runs 1 --keep-output kept \
	--parameter 'v=a/b c' --cleanup 'exit 3' -- echo '{v}'
check_eq "and earlier output stays" "$(find kept -type f | wc -l)" 8

capture "${sweep[@]}" --runs 1 --json --timeout 2s --cleanup 'echo >>cleaned' -- sh -c 'sleep 987 & sleep 987'
check_json "a run that takes too long fails" "$stdout" "$status == 1"' and [.runs[] | .status == "failed" and (.reason | test("timeout"))] == [true, true]'
eventually "with its descendants" sh -c '! pgrep -x sleep'
check_eq "and is cleaned up after" "$(wc -l <cleaned)" 2

# The first two runs print 90, and the rest 100: at 5% that takes 6 rounds, and at 2% 11.
precise=("${sweep[@]}" --json p.json --resume --metric 'x=[0-9]+')
steady=(-- sh -c 'read n <count; echo $((n + 1)) >count; echo $((n < 2 ? 90 : 100))')
echo 0 >count
check_exit "a precision that is not reached fails the sweep" 1 'less precise than 2%' "${precise[@]}" --precision 2% --max-runs 6 "${steady[@]}"
check_json "at its limit" "$(<p.json)" '[.points[].good_runs] == [6, 6] and .complete'
check "a sweep goes on until it is as precise as asked" "${precise[@]}" --precision 2.1% "${steady[@]}"
check_json "and no further" "$(<p.json)" '[.points[].good_runs] == [11, 11] and .complete and .points[0].metrics.x.margin < 2.1'

finish
