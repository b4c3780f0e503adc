#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# when: full
# debug: no
# shellcheck disable=SC2016
#
# Earlier results outlive a sweep that is killed, or whose disk is full.

. tests/lab/lib/core.bash

cd "$tmp" || exit
sweep=(pmemuctl sweep "${calibrated[@]}" --latency '300ns,1us')

must mkdir disk
must mount -t tmpfs -o size=256k disk disk
files=(--runs 1 --csv disk/r.csv --json disk/r.json --plot disk/r.svg)
fill='cat /dev/zero >disk/filler 2>/dev/null; :'
earlier() {
	rm -f disk/*
	echo old | tee disk/r.{csv,json,svg} >/dev/null
}
check_intact() { check_eq "$1" "$(cat disk/r.{csv,json,svg}) $(find disk -name '*draft')" $'old\nold\nold '; }
# at_run N COMMAND prints a shell command that does that in the Nth run alone.
at_run() {
	echo 0 >count
	echo "read n <count; echo \$((n + 1)) >count; [ \$n != $(($1 - 1)) ] || { $2; }"
}

earlier
sh -c "$fill"
refused "a full disk is refused before any run" 1 'No space left.*make room' \
	"${sweep[@]}" "${files[@]}" -- touch ran
check_intact "and the earlier results stay"
check "as nothing ran" test ! -e ran

# The rows are longer than a page, so that each needs room.
earlier
check_exit "a disk that fills ends the sweep" 1 "r.csv' is as it was.*r.csv.partial.*No space left" \
	"${sweep[@]}" "${files[@]}" -- sh -c "$(at_run 2 "$fill")" "$(printf %05000d 0)"
check_intact "and the earlier results stay"
check_json "beside the runs until then" "$(<disk/r.json.partial)" '(.runs | length) >= 1 and (.complete | not)'
check_eq "with no half row" "$(wc -l <disk/r.csv.partial) $(tail -c 1 disk/r.csv.partial | wc -l)" '2 1'

earlier
check_exit "so does a limit on the size of files" 1 'File too large' \
	prlimit --fsize=6000 "${sweep[@]}" --json disk/r.json -- true
check_json "and what it cut is taken back" "$(<disk/r.json.partial)" '(.runs | length) >= 1'

earlier
capture "${sweep[@]}" "${files[@]}" -- sh -c "$(at_run 3 'kill -KILL $PPID')" 2>/dev/null
check_intact "a killed sweep leaves the earlier results"
check_eq "and its own beside them" "$(wc -l <disk/r.csv.partial) $(jq '.runs | length' disk/r.json.partial)" "3 2"
must pmemuctl stop --all >/dev/null

earlier
check_exit "a command that is not there" 1 'cannot run' "${sweep[@]}" "${files[@]}" -- /absent
check_eq "leaves them too, and nothing else" "$(cat disk/*)" $'old\nold\nold'

must chmod 640 disk/r.csv
must ln -s r.csv disk/link.csv
check "a sweep that ends" "${sweep[@]}" --runs 1 --csv disk/link.csv -- true
check_eq "replaces them, through a link and with their mode" \
	"$(wc -l <disk/r.csv) $(stat -c %a disk/r.csv) $(find disk -name '*.partial')" "4 640 "

earlier
check_exit "a plot that does not fit is an error" 1 'No space left' \
	"${sweep[@]}" --runs 1 --plot disk/r.svg -- sh -c "$fill"
check_intact "and the earlier one stays"

earlier
check_exit "output that a full disk cut short yields no figure" 1 'TMPDIR' \
	env TMPDIR=disk "${sweep[@]}" --runs 1 --metric 'n=n ([0-9])' -- \
	sh -c 'echo n 1; head -c 1M /dev/zero; echo n 2; :'
must umount disk

# The bytes that a sweep writes; its commands and standard output have none.
written() {
	(
		pmemuctl sweep "${calibrated[@]}" --latency "$1" --runs 3 --csv "$2.csv" --json "$2.json" -- true &>/dev/null
		sed -n 's/^wchar: //p' "/proc/$BASHPID/io"
		:
	)
}
few=$(written 1us..9us:1us few)
many=$(written 1us..39us:1us many)
check "120 runs write about four times what 30 do: $many and $few bytes" test $((many < 5 * few && many > 3 * few)) = 1

# What a command can do to the sweep's own file.
check_exit "a second sweep on a file is refused" 1 'another sweep is writing' \
	"${sweep[@]}" --runs 1 --csv one.csv -- "${sweep[@]}" --csv ./one.csv -- true
check "a file that is removed meanwhile" "${sweep[@]}" --runs 1 --csv gone.csv -- sh -c "$(at_run 3 'rm gone.csv')"
check_eq "is written again" "$(wc -l <gone.csv)" 4

echo before >log
"${sweep[@]}" --runs 1 --csv /dev/fd/3 -- true 3>>log &>/dev/null
check_eq "an open log is added to" "$(cut -d, -f1 log | paste -sd' ')" "before point native 300ns 1us"
check_json "a pipe gets whole JSON" "$("${sweep[@]}" --runs 1 --json /dev/stdout -- true 2>/dev/null | cat)" \
	'.complete and (.points | length) == 3'

must mkdir cgroups
must mount -t cgroup2 none cgroups
must mkdir cgroups/job
freeze='(echo $BASHPID >cgroups/cgroup.procs; sleep 1; echo 1 >cgroups/job/cgroup.freeze; sleep 1; echo 0 >cgroups/job/cgroup.freeze) & wait'
capture sh -c 'echo $$ >cgroups/job/cgroup.procs; exec "$@"' sh "${sweep[@]}" --runs 1 --json -- bash -c "$(at_run 1 "$freeze")"
check_json "a run whose job was frozen is repeated" "$stdout" '[.runs[].status] == ["degraded", "ok", "ok", "ok"]'
must rmdir cgroups/job
must umount cgroups

stop='workload thread fork gate g end join end join & until c=$(pgrep -P $!); do :; done; kill -STOP $c; sleep 2; kill -KILL $c $!'
capture "${sweep[@]}" --runs 1 --json -- bash -c "$(at_run 1 "$stop")"
check_json "so is one in which a second thread's child was stopped" "$stdout" '[.runs[].status] == ["degraded", "ok", "ok", "ok"]'

capture "${sweep[@]}" --runs 1 --json -- sh -c "$(at_run 1 "pmemuctl run ${calibrated[*]} --latency 1us -- sleep 2")"
check_json "a baseline that had a target for a while is marked" "$stdout" '[.runs[].status] == ["degraded", "ok", "ok"]'

check "what --prepare starts may go on writing" "${sweep[@]}" --runs 1 \
	--prepare 'rm -f go wrote; (until [ -e go ]; do sleep 0.1; done; echo up && touch wrote) &' -- \
	timeout 60 sh -c 'touch go; until [ -e wrote ]; do sleep 0.1; done'

finish
