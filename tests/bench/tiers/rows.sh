#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage, inside a lab with --fake-nodes 3: SPAN_MS=N rows.sh GROUP...
#
# Prints rows of the table of partly slow memory.
set -euo pipefail
export LC_ALL=C
PATH=$BUILD/bench:$PATH

scratch=$(mktemp -d /dev/shm/tiers.XXXXXX)
export TIERS_REPORT=$scratch/report TIERS_SHORTER=8

latency=500ns
declare -A places=([node]=1 [path]=$scratch/slow)
may_degrade=false

# steps NS prints how many steps of that length an emulated run has time for.
steps() { echo $((SPAN_MS * 1000000 / $1)); }

# reported KEY prints a number of the last report, or how a string starts.
# jq takes seconds to start here.
reported() {
	local pattern="\"$1\": *(\"[^\"]|[0-9]+(\.[0-9])?)"

	[[ ! $(<"$TIERS_REPORT") =~ $pattern ]] || echo "${BASH_REMATCH[1]}"
}

# unmeasured NAME LIMIT VERDICT
unmeasured() {
	printf '| %s | %-43s | | | | | | %5d | %s |' "$PMEMU_LAB_CPU" "$@"
}

# row NAME FIGURE:LIMIT OPTION... -- COMMAND... A run that fails ends only its row.
row() {
	local line

	: >"$TIERS_REPORT"
	if ! line=$(tiers-row -n "$1" -f "$2" -r 4 "${@:3}"); then
		line='MISSED: failed'
		if [[ $(reported degraded) ]]; then
			line='MISSED: degraded'
			! $may_degrade || line=degraded
		fi
		line=$(unmeasured "$1" "${2#*:}" "$line")
	fi
	echo "$line $(reported samples) | $(reported slow_share_pct) |"
}

# by node|path NAME FIGURE:LIMIT [OPTION...] -- TIERS_ARGUMENT...
by() {
	local options=()

	while [[ $4 != -- ]]; do
		options+=("$4")
		set -- "${@:1:3}" "${@:5}"
	done
	row "$2, by $1" "$3" --latency $latency "--slow-$1" "${places[$1]}" "${options[@]}" -- \
		tiers -s "${places[$1]}" "${@:5}"
}

chases() {
	local percent control=(-c)

	for percent in 0 25 50 75 100; do
		by "$1" "chase, $percent% slow" elapsed:5 "${control[@]}" -- \
			chase $percent "$(steps $((100 + 4 * percent)))"
		control=()
	done
}

group_node() { chases node; }
group_path() { chases path; }

group_moving() {
	by path "hot set turns slow" elapsed:10 -- switch 0 "$(steps 300)"
	by node "hot set turns fast" elapsed:10 -- switch 100 "$(steps 300)"
	# The move takes as long in a short run.
	TIERS_SHORTER=1 by node "move_pages() to slow" elapsed:10 -- move 0 "$(steps 300)"
}

# The fast thread's row shows a delay that went to the wrong thread.
group_beside() {
	by node "slow stream, fast chase" elapsed:10 --prefetch -- \
		turns read:slow chase:fast "$(steps 600)"
	by path "fast stream, slow chase" elapsed:10 --prefetch -- \
		turns read:fast chase:slow "$(steps 600)"
	by path "threads: slow stream, fast chase" elapsed:10 --prefetch -- \
		threads read:slow chase:fast "$(steps 500)"
	by node "threads: fast stream, slow chase" elapsed:10 --prefetch -- \
		threads read:fast chase:slow "$(steps 500)"
	by path "threads: the fast chase's time" chase_fast:10 -c --prefetch -- \
		threads read:slow chase:fast "$(steps 500)"
}

group_unsampled() {
	local may_degrade=true action
	local -A names=([write]='only written' [read]='only streamed')

	for action in write read; do
		by path "${names[$action]}" elapsed:10 --prefetch -- turns $action:slow "$(steps 500)"
		by path "${names[$action]}, fast chase" elapsed:10 --prefetch -- \
			turns $action:slow chase:fast "$(steps 600)"
	done
}

# two_tiers node|path SECOND_PLACE SETTING
two_tiers() {
	local -x PMEMU_CONFIG=$scratch/pmemu.conf

	echo "devices = { second = { latency = \"900ns\"; $3; }; };" >"$PMEMU_CONFIG"
	by "$1" "two slow tiers and DRAM" elapsed:5 --second-tier second -- \
		-t "$2" chase 25 25 "$(steps 400)"
}

group_second() {
	truncate -s 4M "$scratch/second"
	two_tiers node 2 'slow_node = 2'
	two_tiers path "$scratch/second" "slow_path = \"$scratch/second\""
}

# The lab's CPUs flush by CLFLUSH, and Skylake cannot count non-temporal stores. The run is
# four times as long as the others, or the stores of its start-up leave it degraded.
group_pool() {
	local -x PMEM_IS_PMEM_FORCE=1 PMEM_NO_MOVNT=1
	local pool=$scratch/pool

	truncate -s 16M "$pool"
	row "libpmemobj: slow pool, fast heap" elapsed:10 --latency $latency --flush-latency $latency \
		--slow-path "$pool" --pmdk -- tiers-pool "$pool" "$(steps 1500)"
}

# profile_round prints a JSON object: each function's native and true ns, and the report.
profile_round() {
	local device=(--latency "$latency" --slow-path "${places[path]}") native truth
	local command=(tiers -s "${places[path]}") count

	count=$(steps 275)
	native=$("${command[@]}" -e functions $((count / 4)))
	truth=$(labctl time -o /dev/null "${device[@]}" -- "${command[@]}" -e functions $((count / 4)))
	pmemuctl run --json -o "$TIERS_REPORT" --profile "${device[@]}" -- \
		"${command[@]}" functions "$count" >/dev/null || return
	printf '{"native": "%s", "truth": "%s", "report": %s}\n' \
		"${native//$'\n'/ }" "${truth//$'\n'/ }" "$(<"$TIERS_REPORT")"
}

group_profile() {
	local limit=5 rounds

	if rounds=$(profile_round && profile_round && profile_round); then
		jq -rs --argjson limit $limit -f tests/bench/tiers/profile.jq <<<"$rounds" |
			while IFS=$'\t' read -r -a cells; do
				printf '| %s | %-43s | %9.3g | %4.1f%% | %+6.1f | %5.1f | %6d | %5d | %s | %s | |\n' \
					"$PMEMU_LAB_CPU" "${cells[@]}"
			done
	else
		echo "$(unmeasured --profile $limit 'MISSED: failed') | |"
	fi
}

truncate -s 4M "${places[path]}"

# A stream's depth shows only to a calibration that has the prefetcher.
for group; do
	prefetch=--no-prefetch
	[[ $group != @(beside|unsampled) ]] || prefetch=--prefetch
	export PMEMU_STATE_DIR=$scratch/state$prefetch
	calibrate=(labctl time -o /dev/null "$prefetch" -- pmemuctl calibrate)
	[[ -e $PMEMU_STATE_DIR ]] || { "${calibrate[@]}" || "${calibrate[@]}"; } >/dev/null
	"group_$group"
done
