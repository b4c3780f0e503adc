#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# debug: no
# shellcheck disable=SC2016
#
# A sweep loses no good run, goes on from its files, and marks what touched a run.

. tests/lab/lib/sweep.bash

state() { md5sum r.*; }

echo old | tee r.csv r.json >/dev/null
at 3 'kill -KILL $PPID'
capture "${sweep[@]}" --runs 2 --csv r.csv --json r.json "${job[@]}" 2>/dev/null
check_json "a killed sweep has its runs and their medians" "$(<r.json.partial)" \
	'[.points[].metrics.n.median] == [1, 2] and (.runs | length) == 2 and (.complete | not)'
before=$(state)
capture "${sweep[@]}" --csv r.csv --json r.json -- mistyped
capture "${sweep[@]}" --runs 1 --csv r.csv --json r.json -- false
check_eq "neither a mistyped command nor failed runs touch them" "$(state)" "$before"
resume=("${sweep[@]}" --runs 2 --resume)
refused "--resume refuses another command" 1 'another command' "${resume[@]}" --csv r.csv "${job[@]}" more
refused "other lists" 1 'other lists' "${resume[@]}" --write-latency 1us --csv r.csv "${job[@]}"
refused "other options" 1 'other options' "${resume[@]}" --paused --json r.json "${job[@]}"
sed 's/GenuineIntel-6/GenuineIntel-7/' r.csv.partial >other.csv
refused "and another CPU" 1 'another kind of machine' "${resume[@]}" --csv other.csv "${job[@]}"
check_eq "and changes nothing" "$(state)" "$before"

cp r.csv.partial torn.csv
check "--resume goes on" "${resume[@]}" --csv r.csv --json r.json "${job[@]}"
check_eq "repeats no good run, and then replaces the earlier results" \
	"$(column r.csv 10) $(jq -c '[.points[].metrics.n.median, .complete]' r.json) $(echo r.*)" \
	"1 2 4 5 [3,3,true] r.csv r.json"
printf '300ns,2,ok,300,,' >>torn.csv
sed -i '1s/^/\xef\xbb\xbf/; $!s/$/\r/' torn.csv
capture "${resume[@]}" --csv torn.csv "${job[@]}"
check_eq "also from a CSV with a torn row, saved on Windows" "$(column torn.csv 10)" "1 2 6 7"

# on_card MIDDLE_POINT OPTION... sweeps over a device whose curve has the same ends each time.
on_card() {
	echo "devices = { card = { curves = ( { points =
		[ \"300ns at 1GB/s\", \"$1\", \"900ns at 9GB/s\" ]; } ); }; };" >card.conf
	PMEMU_CONFIG=$tmp/card.conf "${sweep[@]}" --device card --resume "${@:2}" -- true
}
must on_card '400ns at 5GB/s' --runs 1 --csv card.csv --json card.json >/dev/null
check_json "a run has its device's curves" "$(<card.json)" \
	'[.runs[].curve_points] == ["none", "100% reads: 300ns at 1GB/s, 400ns at 5GB/s, 900ns at 9GB/s"]'
for kind in csv json; do
	check_exit "--resume refuses other curves than the $kind file's" 1 'other curves' \
		on_card '800ns at 5GB/s' --runs 2 "--$kind" "card.$kind"
done
check "but not the same" on_card '400ns at 5GB/s' --runs 2 --csv card.csv

before=$(state)
at 2 'kill -TERM $PPID'
capture "${sweep[@]}" --csv r.csv "${job[@]}" 2>/dev/null
check_eq "an interrupted sweep leaves a complete one" "$(md5sum r.csv r.json) $(column r.csv.partial 3)" "$before ok interrupted"

at 1 '(until grep -q "^State:.T" /proc/$$/status; do sleep 0.1; done; kill -CONT $$) & kill -STOP $$'
echo 'kill -STOP $PPID; kill -CONT $PPID' >at.3
capture "${sweep[@]}" --runs 1 --json "${job[@]}"
check_json "a run is marked and repeated if the command or the sweep was stopped" "$stdout" \
	"$status == 0 and [.runs[].status] == [\"degraded\", \"ok\", \"degraded\", \"ok\"] and [.points[].metrics.n.median] == [2, 4]"

capture "${sweep[@]}" --runs 1 --json --paused -- true
check_json "a run that was never resumed is marked" "$stdout" '[.runs[].status] == ["ok", "degraded"]'

capture "${sweep[@]}" --runs 1 --json --metric 'a=a ([0-9]+)' --metric 'b=b ([0-9]+)' --metric 'c=c ([0-9]+)' -- \
	sh -c 'echo b 5; echo >/dev/stdout; printf "a 123"; echo log >&2; echo 456; (sleep 0.1; echo c 9 >&2) &'
check_json "metrics are whole if the output is reopened, mixed or late" "$stdout" \
	'[.runs[0].metrics[]] == [123456, 5, 9]'

finish
