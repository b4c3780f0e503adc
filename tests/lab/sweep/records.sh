#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# when: full
# debug: no
# shellcheck disable=SC2016
#
# A sweep's notes, presets and signals, and the files that version 0.1.0 wrote.

samples=$PWD/tests/lab/sweep/0.1.0
. tests/lab/lib/sweep.bash

for kind in csv json; do
	cp "$samples.$kind" "old.$kind"
	capture "${sweep[@]}" --runs 2 --resume "--$kind" "old.$kind" --metric 'n=([0-9])' -- echo 7
done
check_eq "the CSV of 0.1.0 is resumed, and keeps its columns" \
	"$(column old.csv 1,3) $(grep -cFf "$samples.csv" old.csv)" \
	"native,ok 300ns,ok 300ns,ok native,ok 3"
check_match "its new runs are not settled either" "$stderr" 'these have --no-settle'
check_match "and have the earlier model" "$stderr" 'had the model full, so these do too'
check_json "so is its JSON, in user mode as it was" "$(<old.json)" \
	'.complete and [.runs[].round] == [1, 1, 2, 2] and [.runs[1, 2].kernel_time] == [false, false]'

plot=()
! command -v gnuplot >/dev/null || plot=(--plot notes.svg)
capture "${sweep[@]}" --runs 1 --model misses --csv notes.csv --json notes.json "${plot[@]}" -- true
echo "$stdout" >notes.txt
check_eq "every output has a run's notes" "$(grep -L 'the model is coarse' notes.*)" ""

capture pmemuctl sweep "${calibrated[@]}" --device cxl-c --latency 150ns,394ns --runs 1 --json -- true
check_json "what a preset derives from its latency follows it" "$stdout" \
	'[.points[1:][] | .write_latency_ns, .flush_latency_ns] == [150, 150, 394, 394]'

at 1 'trap : USR1; kill -USR1 $PPID $$'
echo 'kill -INT $PPID' >at.2
capture perl -e 'system @ARGV; print $? & 127' "${sweep[@]}" --json signals.json "${job[@]}"
check_match "a sweep outlives SIGUSR1, and dies of SIGINT" "$stdout" $'no good run.*\n2$'

finish
