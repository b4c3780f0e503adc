#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# when: full
#
# run --timeline, beside the report of the same run.

. tests/lab/lib/core.bash

csv=$tmp/timeline.csv
run=(pmemuctl run "${calibrated[@]}" --latency 1us --json -o "$tmp/report")

# column NAME prints its cells.
column() {
	awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next } { print $at[name] }' "$csv"
}

has_rows() { [[ -e $csv ]] && (($(wc -l <"$csv") > $1)); }

ends_idle() { [[ $(tail -n1 "$csv" | cut -d, -f3,4,8) == 0,, ]]; }

echo old >"$csv"
"${run[@]}" --timeline "$csv" --interval 10ms --slow-fraction 25% -- \
	taskset -c 1 workload load 50000 gate "$tmp/idle" load 50000 &
reach idle
eventually "rows come while it runs, and an idle one has no delay and no ratios" ends_idle
release idle
check "the run succeeds" wait $!
report=$(<"$tmp/report")
check_eq "the file has a heading in place of its old text" "$(head -n1 "$csv")" \
	time_s,interval_s,delay_ns,slowdown,read_bytes_per_s,read_is_estimate,write_bytes_per_s,slow_share,degraded
check_eq "its delays add up to the report's" "$(column delay_ns | jq -s add)" $(($(got paid_ns) + $(got credited_ns)))
check_near "and its traffic" \
	"$(awk -F, 'NR > 1 { bytes += $2 * $5 } END { printf "%.0f", bytes / 64 }' "$csv")" "$(got read_lines)" 2
check_json "its times rise" "$(column time_s | jq -s)" '. == unique and length >= 2'
check_json "the slow share is the fraction wherever loads waited for long" \
	"$(awk -F, 'NR > 1 && $3 > 100000 && $8 != "" { print $8 }' "$csv" | jq -s)" \
	'length > 0 and all(. - 0.25 | fabs < 0.02)'
check_eq "and no row is degraded" "$(column degraded | sort -u)" 0

rm "$csv"
must "${run[@]}" --timeline "$csv" --interval 1000s -- workload load 1000
check_eq "a short run has one row, where all memory is slow" "$(column slow_share)" 1.0000

rm "$csv"
"${run[@]}" --timeline "$csv" --interval 10ms -- workload load 1000 gate "$tmp/stopped" 2>/dev/null &
reach stopped
must wait_until has_rows 1
must pmemuctl stop --all >/dev/null
release stopped
wait $!
check_eq "a run that is stopped ends in a degraded row" "$? $(column degraded | tail -n1)" "125 1"
check_json "and loses no delay" "$(column delay_ns | jq -s)" 'all(. >= 0) and add > 0'

echo -n >"$csv"
mkfifo "$tmp/never"
"${run[@]}" --timeline "$csv" --interval 50ms -- workload gate "$tmp/resized" &
pid=$!
reach resized
while kill -WINCH "$pid" 2>/dev/null; do read -rt 0.005 <>"$tmp/never"; done &
rows=$(wc -l <"$csv")
eventually "signals do not keep the rows from coming" has_rows $((rows + 2))
release resized
wait

echo old >"$csv"
check_exit "a command that is not found" 127 'cannot run' "${run[@]}" --timeline "$csv" -- no-such-program
check_eq "leaves the file as it was" "$(<"$csv")" old
refused "a file that cannot be made stops the run" 125 '--timeline: .*absent' \
	"${run[@]}" --timeline "$tmp/absent/timeline.csv" -- echo ran
check_exit "a full disk fails it" 125 'the timeline ends here' "${run[@]}" --timeline /dev/full -- true
refused "the report needs a file of its own" 125 'its own file' "${run[@]}" --timeline "$tmp/report" -- echo ran
refused "an interval needs a timeline" 125 'needs --timeline' "${run[@]}" --interval 1s -- echo ran

finish
