#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage, inside the lab: curves.sh GROUP...
#
# Prints the tables of Documentation/user/accuracy.md, "Curves".
set -euo pipefail
export LC_ALL=C
PATH=$BUILD/bench:$PATH

scratch=$(mktemp -d /dev/shm/curves.XXXXXX)
# Not a pipe: jq takes so long to start in the lab that it would disturb a measurement.
figures=$scratch/figures
export PMEMU_CONFIG=$scratch/pmemu.conf
: >"$PMEMU_CONFIG"

# A memory whose latency climbs by itself, as requests meet in its banks.
banked=(--latency 400ns --media-bandwidth 1GB/s --banks 2)
measure=(taskset -c '0,1' pmemuctl devices measure --node 0 --name card)
rounds=5

# shellcheck disable=SC2016
prelude='
	def tenths: . * 10 | round / 10 + 0;
	def median: sort[length / 2 | floor];
	def error_against($truth): 100 * . / $truth - 100;
	def verdict($limit): if fabs > $limit then "MISSED" else "met" end;
	def row: "| \(map(tostring) | join(" | ")) |";
	def peak: .points[-1].bytes_per_s;
	def latency_at($rate): .points |
		(map(select(.bytes_per_s < $rate))[-1] // .[0]) as $low |
		map(select(.bytes_per_s >= $rate))[0] as $high |
		if $low == $high then $low.latency_ns else
			$low.latency_ns + ($high.latency_ns - $low.latency_ns) *
			($rate - $low.bytes_per_s) / ($high.bytes_per_s - $low.bytes_per_s)
		end;'

# table HEADINGS ALIGNMENTS
table() { printf '\n%s\n%s\n' "$@"; }

# on OPTION... -- COMMAND... gives the lab's memory those figures meanwhile.
on() { labctl time -o /dev/null --prefetch "$@"; }

group_ceilings() {
	table '| figure | truth | measured | error % | verdict |' '|---|--:|--:|--:|---|'
	on --latency 400ns --read-bandwidth 1000MB/s --write-bandwidth 500MB/s -- "${measure[@]}" --json >"$figures"
	jq -r <"$figures" "$prelude"'
		["latency, ns", 400, .read_latency_ns],
		["read bandwidth, MB/s", 1000, .read_bandwidth_bytes_per_s / 1e6],
		["write bandwidth, MB/s", 500, .write_bandwidth_bytes_per_s / 1e6] |
		.[1] as $truth | .[:2] + [.[2] | round, (error_against($truth) | tenths, verdict(5))] | row'
}

# The shape of cxl-asic's reads, at a bandwidth that one of the lab's CPUs can saturate.
give_curve() {
	cat >"$PMEMU_CONFIG" <<-END
		devices = { given = { write_bandwidth = "1GB/s"; curves = ( { points = [ "400ns at 20MB/s",
			"460ns at 250MB/s", "492ns at 500MB/s", "544ns at 750MB/s", "692ns at 900MB/s",
			"900ns at 1GB/s" ]; } ); }; };
	END
}

# The host holds QEMU up for milliseconds at a time, so each point is the median of its rounds.
group_inside() {
	give_curve
	table '| reads % | points | mean error % | worst error % | noise | at % of the peak | verdict |' \
		'|--:|--:|--:|--:|--:|--:|---|'
	for _ in $(seq $rounds); do
		on -- pmemuctl run -o /dev/null --device given -- "${measure[@]}" --json
	done >"$figures"
	jq -rs <"$figures" --argjson given "$(pmemuctl devices show given --json)" "$prelude"'
		$given.curves[0] as $curve | map(.curves) | transpose[] | [.[0].read_pct | round] + (
			[map(.points) | transpose[] |
			 (map(100 * .bytes_per_s / ($curve | peak)) | median) as $load | select($load <= 90) |
			 map(([.bytes_per_s, ($curve | peak)] | min) as $rate |
			     .latency_ns | error_against($curve | latency_at($rate))) |
			 median as $error | [$error, (map(. - $error | fabs) | median), $load]] |
			[length, (map(.[0]) | add / length | tenths)] +
			(max_by(.[0] | fabs) | [(.[0], .[1] | tenths), (.[2] | round), (.[0] | verdict(5))])) | row'
}

# settle NAME LINE_NS. The levels are those of each half's second half.
settle() {
	on -- pmemuctl run -o /dev/null --device given -- step "$2" >"$figures"
	jq -Rrn --arg name "$1" <"$figures" "$prelude"'
		[inputs | split(" ") | map(tonumber)] as $bins |
		def half($from): $bins | map(select(.[0] >= $from and .[0] < $from + 4000) | .[0] -= $from);
		def level: map(select(.[0] >= 2000)[1]) | median;
		["starts", half(0), half(4000)], ["stops", half(4000), half(0)] |
		(.[2] | level) as $old | (.[1] | level) as $new |
		(.[1] | map(.[1] = (.[1] - $old) / ($new - $old))) as $way |
		($way | map(select(.[1] >= 0.9))[0][0] + 100) as $us |
		["\($name) \(.[0])", $old, $new, $us,
		 ($way | map(select(.[0] >= $us)[1] - 1 | fabs * ($new - $old) / $new | fabs) | max * 100 | tenths),
		 ($us | verdict(1000))] | row'
}

group_settling() {
	give_curve
	table '| change | from, ns | to, ns | settled by, us | worst after that, % | verdict |' '|---|--:|--:|--:|--:|---|'
	settle "a stream that saturates" 0
	settle "a stream of 750 MB/s" 75
}

# compare NAME KIND THREADS LINES
compare() {
	for _ in $(seq $rounds); do
		on "${banked[@]}" -- traffic "${@:2}"
		on -- pmemuctl run -o /dev/null --device card -- traffic "${@:2}"
	done >"$figures"
	cut -d ' ' -f 2 "$figures" | jq -rs --arg name "$1" "$prelude"'
		[range(0; length; 2) as $i | .[$i] as $truth | [$truth, (.[$i + 1] | error_against($truth))]] |
		(map(.[1]) | median) as $error |
		[$name, (map(.[0]) | median / 1e6 | tenths), ($error | tenths),
		 (map(.[1] - $error | fabs) | median | tenths), ($error | verdict(10))] | row'
}

group_borrowed() {
	on "${banked[@]}" -- "${measure[@]}" >"$scratch/card.conf"
	mv "$scratch/card.conf" "$PMEMU_CONFIG"
	table '| reads % | peak MB/s | 25% | 50% | 75% | 90% |' '|--:|--:|--:|--:|--:|--:|'
	pmemuctl devices show card --json | jq -r "$prelude"'
		.read_latency_ns as $idle | .curves[] | [.read_pct, peak / 1e6 | round] +
		[latency_at((0.25, 0.5, 0.75, 0.9) * peak) / $idle * 100 | round / 100] | row'
	table '| workload | truth, ms | error % | noise | verdict |' '|---|--:|--:|--:|---|'
	compare "a chase" chase 1 40000
	compare "a stream" read 1 200000
	compare "a chase beside a stream" chase+read 2 16000
}

on -- pmemuctl calibrate >/dev/null
for group; do
	"group_$group"
done
