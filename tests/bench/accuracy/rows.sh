#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage, inside the lab: rows.sh [GROUP...]
#
# Prints the accuracy table. Documentation/user/accuracy.md explains its columns.
set -euo pipefail
export LC_ALL=C
PATH=$BUILD/bench:$PATH

here=$(dirname "$0")
# shellcheck source=tests/bench/accuracy/redis.bash
. "$here/redis.bash"

groups=(chase sharing shapes locks messages sort sqlite redis index user_time
	settled_index settled_locks settled_runtimes settlement)
latencies=(300 1000)
# Steps of computing that take about 10 us on the guest's clock.
ten_us=$((2000 * ${SPEED:-20}))
# A row preloads what `pmemuctl run` does, unless it has one of these options.
shim=$(realpath -e "$BUILD/libpmemu-settle.so")
unsettled=(-s '')
by_calls=(-s "$(realpath -e "$BUILD/libpmemu.so")")
scratch=$(mktemp -d /dev/shm/accuracy.XXXXXX)

# row NAME LATENCY_NS FIGURE[:LIMIT] [OPTION...] -- COMMAND...
row() {
	accuracy-row -n "$1" -l "$2" -f "$3" -s "$shim" "${@:4}"
}

# rows NAME FIGURE[:LIMIT] [OPTION...] -- COMMAND...
rows() {
	local latency

	for latency in "${latencies[@]}"; do
		row "$1" "$latency" "${@:2}"
	done
}

group_chase() {
	local latency

	for latency in 150 300 500 1000 2000; do
		row "pointer chase" "$latency" elapsed:3 -- \
			workload phases 1 $((20000000 / latency)) 0
	done | tee "$scratch/chase"
	awk -F'|' '{ for (i = 6; i <= 7; i++) mean[i] += sqrt($i * $i) / 5 }
		END { printf "| %-34s | | | | %6.1f | %5.1f | | | 2 | %s |\n",
			"pointer chase, mean absolute error", mean[6], mean[7],
			mean[6] <= 2 ? "met" : "MISSED" }' "$scratch/chase"
}

# Three chases on one CPU, each judged by its CPU time.
group_sharing() {
	local chase=(taskset -c 0 workload phases) one two

	"${chase[@]}" 1000000000 1000 0 &
	one=$!
	"${chase[@]}" 1000000000 1000 0 &
	two=$!
	row "beside 1000 ns and untargeted" 300 cpu:5 -p "$one:1000" -- "${chase[@]}" 1 25000 0
	row "beside 300 ns and untargeted" 1000 cpu:5 -p "$one:300" -- "${chase[@]}" 1 8000 0
	row "untargeted, beside both" 100 cpu:5 -p "$one:300" -p "$two:1000" -- "${chase[@]}" 1 60000 0
	kill "$one" "$two"
}

group_shapes() {
	rows "phases of compute and misses" elapsed:5 -- workload phases 6 3000 $((50 * ten_us))
	rows "a program that lives 2 ms" whole:5 -r 25 -- brief
	rows "8 threads on 2 CPUs" elapsed:5 -- workload threads 1 8000 0
	rows "fork-heavy script" whole:5 -- sh -c \
		'for i in 1 2 3 4 5 6; do brief | brief; done'
}

group_locks() {
	rows "contended mutex" elapsed:5 "${unsettled[@]}" -- workload mutex 100 200 "$ten_us"
	rows "spinlock" elapsed:5 -- static-workload spinlock 100 200 "$ten_us"
	rows "ticket lock" elapsed:5 -- static-workload ticket-lock 100 200 "$ten_us"
	rows "OpenMP barrier" elapsed:5 "${unsettled[@]}" -- gcc-barrier 30 1000 "$ten_us"
}

group_messages() {
	rows "condition-variable queue" elapsed:5 -- workload queue 60 300 "$ten_us"
	rows "pipe ping-pong" elapsed:5 -- workload pipe 50 200 0
}

group_index() {
	rows "index look-up" p50 -f p99 -f p99.9 "${unsettled[@]}" -- workload index 5000 8 0
}

group_settled_index() {
	local misses tails=(-f p99:5 -f p99.9:15)

	row "shim: no miss" 300 p50 -- workload index 3000 0 0
	for misses in 1 3 10 30; do
		rows "shim: $misses misses" p50:5 "${tails[@]}" -- \
			workload index 3000 "$misses" 0
		rows "RDTSC: $misses misses" p50:5 "${tails[@]}" "${by_calls[@]}" -- \
			workload tsc-index 3000 "$misses" 0
	done
}

group_settled_locks() {
	rows "shim: contended mutex" elapsed:3 -- workload mutex 100 200 "$ten_us"
	rows "shim: misses outside a mutex" elapsed:3 -- workload outside 100 200 "$ten_us"
	rows "shim: rwlock" elapsed:3 -- workload rwlock 100 200 "$ten_us"
	rows "shim: pthread spinlock" elapsed:3 -- workload pthread-spinlock 100 200 "$ten_us"
	rows "shim: pthread barrier" elapsed:3 -- workload pthread-barrier 30 1000 "$ten_us"
	rows "calls: spinlock" elapsed:3 "${by_calls[@]}" -- workload spinlock 100 200 "$ten_us"
}

group_settled_runtimes() {
	rows "shim: libgomp's barrier" elapsed:3 -- gcc-barrier 30 1000 "$ten_us"
	rows "shim: libomp's barrier" elapsed:3 -- llvm-barrier 30 1000 "$ten_us"
	rows "shim: MPI ping-pong" elapsed:3 -- \
		mpiexec.mpich -launcher fork -n 2 mpi-ping-pong 100 200 0
}

# time_settlements NAME MISSES COMPUTE
time_settlements() {
	local workload=(workload settlements 100 "${@:2}")

	for _ in {1..5}; do
		pmemuctl run --latency 1us --no-kernel-time --no-settle --json -o "$scratch/report" -- \
			env LD_PRELOAD="${by_calls[1]}" "${workload[@]}" >"$scratch/times"
		printf '| %s | %d | %d | %d |\n' "$1" "$(jq .settlements "$scratch/report")" \
			"$(sed -n 's/^p50_ns //p' "$scratch/times")" \
			"$("${workload[@]}" | sed -n 's/^p50_ns //p')"
	done
}

# A table of its own, as it has no truth.
group_settlement() {
	printf '\n| a call that finds no debt | settlements | median ns | without the call |\n'
	echo "|---|--:|--:|--:|"
	time_settlements "soon after another" 50 $((ten_us / 20))
	time_settlements "after a long rest" 0 $((50 * ten_us))
}

# Linux samples the mode at its tick, so the run must last many ticks.
group_user_time() {
	row "a loop of system calls" 1000 user:10 -f cpu:10 -- workload calls 1000 100 0
}

group_sort() {
	awk 'BEGIN { srand(1); for (i = 0; i < 8000; i++) printf "%.10f%051d\n", rand(), i }' >"$scratch/lines"
	rows "GNU sort" whole:5 -- sort --parallel=1 -o "$scratch/sorted" "$scratch/lines"
}

group_sqlite() {
	rows "sqlite3, table in memory" whole:5 -- sqlite3 :memory: "
		create table t(k integer primary key, v blob);
		insert into t select value, zeroblob(800) from generate_series(1, 1000);
		select sum(length(substr(v, 1))) from generate_series(1, 3) cross join t"
}

group_redis() {
	local socket=$scratch/redis server latency

	start_redis "$socket"
	for latency in "${latencies[@]}"; do
		row Redis "$latency" whole:5 -f p99:10 -p "$server:$latency" "${unsettled[@]}" -- \
			taskset -c 1 "$here/redis-client.sh" "$socket"
	done
	kill "$server"
}

# Starting a target waits for RCU, which takes twenty times as long in the lab.
echo 1 >/sys/kernel/rcu_expedited
# MPI's start would have the kernel run modprobe, whose misses are no target's.
echo >/proc/sys/kernel/modprobe
pmemuctl calibrate || pmemuctl calibrate
echo
echo "| workload                           |   ns | native ms | truth |  error | noise |  paid | rounds | limit | verdict |"
echo "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|---|"
(($#)) || set -- "${groups[@]}"
for group; do
	"group_$group"
done | tee "$scratch/table"
! grep -q MISSED "$scratch/table"
