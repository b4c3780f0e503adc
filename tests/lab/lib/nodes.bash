# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Runs a workload under `pmemuctl run`, and holds what it owes against the sum
# that follows from where its pages and its thread really were.

. tests/lab/lib/core.bash

nodes=/sys/devices/system/node
latency_ns=450
nr_loads=20000
# The lab's native latencies, by the distance that its firmware gives.
declare -A native_ns=([10]=100 [12]=115 [21]=160 [24]=250 [33]=310)

# As from a shell that is not kept to CPU 0.
anywhere=(taskset -c "$(</sys/devices/system/cpu/online)")
run=(pmemuctl run "${calibrated[@]}" --latency "${latency_ns}ns" --json -o "$tmp/report")

# A huge page cannot be interleaved.
must echo never >/sys/kernel/mm/transparent_hugepage/enabled

last_cpu_of() { echo "$(<"$nodes/node$1/cpulist")" | grep -o '[0-9]*$'; }

# extra_ns PID CPU_NODE: what the device adds to a miss, over the workload's pages.
extra_ns() {
	local distances words word pages=0 sum=0

	read -ra distances <"$nodes/node$2/distance"
	read -ra words < <(grep -m1 ' anon=512 ' "/proc/$1/numa_maps")
	for word in "${words[@]}"; do
		[[ $word =~ ^N([0-9]+)=([0-9]+)$ ]] || continue
		((pages += BASH_REMATCH[2]))
		((sum += BASH_REMATCH[2] * (latency_ns - ${native_ns[${distances[BASH_REMATCH[1]]}]})))
	done
	echo $((sum / pages))
}

# measure CPU_NODE LOADS STORES COMMAND...
#
# COMMAND runs the words that follow it under "${run[@]}". Once the workload has
# its memory, it is moved to CPU_NODE, as the scheduler might. Sets owed and right,
# and status, stderr and report.
measure() {
	local gate=gate$((++nr_held)) runner before

	"${anywhere[@]}" "${@:4}" workload gate "$tmp/$gate" load "$2" store "$3" \
		2>"$tmp/run-stderr" &
	runner=$!
	until [[ -p $tmp/$gate ]]; do
		[[ -d /proc/$runner ]] || bail "it was not run: $(<"$tmp/run-stderr")"
		sleep 0.002
	done
	read -r pid _ <"/proc/$runner/task/$runner/children"
	must taskset -pc "$(last_cpu_of "$1")" "$pid" >/dev/null
	right=$((($2 + $3) * $(extra_ns "$pid" "$1")))
	look "$pid"
	before=$(got computed_ns)
	release "$gate"
	wait "$runner"
	status=$? stderr=$(<"$tmp/run-stderr") report=$(<"$tmp/report")
	owed=$(($(got computed_ns) - before))
}

# check_owed NAME PERCENT, after measure.
check_owed() {
	note "$1: $owed ns for $right"
	check_near "$1" "$owed" "$right" "$2"
	check_eq "  and is not degraded" "$status $(got degraded)" "0 null"
}

# check_chase NAME CPU_NODE COMMAND...
check_chase() {
	measure "$2" "$nr_loads" 0 "${@:3}"
	check_owed "$1" 5
}

# check_each_node CPU_NODE MEMORY_NODE...: numactl goes inside and outside in turn.
check_each_node() {
	local node inside=1

	for node in "${@:2}"; do
		local numactl=(numactl --cpunodebind="$1" --membind="$node")

		if ((inside)); then
			check_chase "node $node's memory from node $1, by the command's choice" \
				"$1" "${run[@]}" -- "${numactl[@]}"
		else
			check_chase "node $node's memory from node $1, by the user's choice" \
				"$1" "${numactl[@]}" "${run[@]}" --
		fi
		inside=$((!inside))
	done
}

# check_plain_run CPU_NODE
check_plain_run() {
	check_chase "a chase without numactl" "$1" "${run[@]}" --
	check_eq "  which is not placed" "$(got placement)|$stderr" "null|"
}
