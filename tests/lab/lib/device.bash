# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What pmemu charges for a whole device, against what the lab counts on CPU 1.
# Each function checks_* is a group that holds for more than one CPU.

. tests/lab/lib/core.bash

# With a limit this low, a thread's own time is small even on a busy host.
limit=10MB/s line_ns=6400
# More than idle time may save up.
burst_ns=2000000

# ready STEP... is as hold, but leaves none of the set-up's dirty lines in the cache.
ready() {
	held=held$((++nr_held))
	spawn "${first_steps[@]}" load 6000 gate "$tmp/$held" "$@"
	reach "$held"
}
first_steps=()

# emulate OPTION... starts a target on $pid.
emulate() { must pmemuctl start "${calibrated[@]}" --pid "$pid" "$@" >/dev/null; }

mark() { marked=$(labctl counts 1); }
take_stock() { stock=$(labctl counts 1); }

# counted NAME... prints the sum of those counts, from mark to take_stock.
counted() {
	local name sum=0

	for name; do
		sum=$((sum + $(lookup "$stock" "$name") - $(lookup "$marked" "$name")))
	done
	echo $sum
}

# Lets the workload run to its end, and sets elapsed_ns.
let_go() {
	local start

	mark
	start=${EPOCHREALTIME/./}
	release "$held"
	wait "$pid" 2>/dev/null
	elapsed_ns=$(((${EPOCHREALTIME/./} - start) * 1000))
	take_stock
}

# measure 'START OPTIONS' STEP... sets report.
measure() {
	local options

	read -ra options <<<"$1"
	ready "${@:2}"
	emulate "${options[@]}"
	let_go
	collect "$pid"
}

# measure_settled 'START OPTIONS' STEP... takes the steps twice, and sets charged_ns
# for the second time: the uncore's first readings take some milliseconds.
measure_settled() {
	local options before

	read -ra options <<<"$1"
	ready "${@:2}" gate "$tmp/settled" "${@:2}"
	emulate "${options[@]}"
	release "$held"
	held=settled
	reach settled
	look "$pid"
	before=$(got computed_ns)
	let_go
	collect "$pid"
	charged_ns=$(($(got computed_ns) - before))
}

# check_floor NAME LINES: on time, which no load on the host can break.
check_floor() { check_range "$1" "$elapsed_ns" $(($2 * line_ns - burst_ns)) $((1 << 60)); }

settled() { echo $(($(got paid_ns) + $(got credited_ns))); }

# check_limited NAME LINES: the ceiling is on what pmemu made it wait.
check_limited() {
	check_floor "$1" "$2"
	check_range "  and wait no longer than it takes" "$(settled)" 1 $(($2 * line_ns * 105 / 100))
}

# check_debt NAME KEY LINES: the thread's own time makes up the rest.
check_debt() { check_range "$1" "$(got "$2")" $(($3 * line_ns * 70 / 100)) $(($3 * line_ns * 105 / 100)); }

checks_of_write_latency() {
	local neighbour

	measure "--write-latency 500ns" dirty 30000
	check_near "a dirtying chase writes back" "$(counted writebacks)" 28000 5
	check_near "each write-back costs the write latency" "$(got computed_ns)" \
		$(($(counted writebacks) * 400)) 3
	check_near "and is counted" "$(got written_lines)" "$(counted writebacks)" 3

	measure "--write-latency 1us" load 30000
	check_range "a read-only chase does not react" "$(got computed_ns)" 0 $((30000 * 100 / 100))

	measure "--read-latency 200ns --write-latency 400ns" load 15000 dirty 20000
	check_near "with both, the share of reads" "$(got read_latency_delay_ns)" \
		$(($(counted load_misses store_misses) * 100)) 3
	check_near "and that of writes" "$(got write_latency_delay_ns)" \
		$(($(counted writebacks) * 200)) 3
	check_settled "both are paid"

	measure "--latency 200ns --write-latency 50ns" dirty 15000
	check_delay "a write latency below DRAM's adds nothing" "$(counted load_misses store_misses)" 200

	taskset -c 0 workload gate "$tmp/neighbour" dirty 1000000000 &
	neighbour=$!
	ready load 30000 dirty 20000
	emulate --write-latency 300ns
	release neighbour
	let_go
	finish_off "$neighbour"
	collect "$pid"
	check_near "a neighbour's writes are not the target's" "$(got computed_ns)" \
		$(($(counted writebacks) * 200)) 10
}

checks_of_bandwidth() {
	local reads=(load_misses store_misses l2_prefetches l3_prefetches) neighbour

	must labctl device --prefetch
	measure "--bandwidth 4000GB/s" scan 100000 fill 50000
	check_range "a stream is mostly prefetched" "$(counted load_misses store_misses)" 2000 10000
	check_near "every line read is counted" "$(got read_lines)" "$(counted "${reads[@]}")" 2
	check_eq "below its limit, a target owes nothing" "$(got computed_ns)" 0
	# A bound of stores also has the lines that are still in the cache at the end.
	measure "--bandwidth 4000GB/s" scan 100000 fill 400000
	check_near "every line written is counted" "$(got written_lines)" "$(counted writebacks)" 3

	ready scan 6000
	emulate --read-bandwidth $limit
	sleep 0.02
	let_go
	collect "$pid"
	check_limited "reads keep to the limit, however long the target was idle" "$(counted "${reads[@]}")"
	check_debt "they owe for their lines" read_bandwidth_delay_ns "$(counted "${reads[@]}")"
	check_eq "and for nothing else" "$(got computed_ns)" "$(got read_bandwidth_delay_ns)"

	taskset -c 0 workload gate "$tmp/bystander" scan 1000000000 &
	neighbour=$!
	ready scan 3000
	emulate --read-bandwidth $limit
	release bystander
	let_go
	finish_off "$neighbour"
	collect "$pid"
	check_near "a neighbour's lines are not the target's" "$(got read_lines)" "$(counted "${reads[@]}")" 10
	check_eq "nor is its thread" "$(got threads_seen)" 1

	measure "--write-bandwidth $limit" scan 30000 syscalls 1
	check_range "reads do not draw on the limit of writes" "$(got computed_ns)" 0 $((30000 * line_ns * 5 / 100))

	# The cache is dirty from the start, as a bound of stores counts a line before it leaves.
	# The last epoch can hold most of the debt, and an exit may drop it. Other calls do not.
	held=dirtied
	spawn fill 8000 gate "$tmp/$held" fill 10000 syscalls 1
	reach "$held"
	emulate --write-bandwidth $limit
	let_go
	collect "$pid"
	check_limited "writes keep to theirs" "$(counted writebacks)"
	check_debt "they owe for what is written back" write_bandwidth_delay_ns "$(counted writebacks)"
	check_eq "and for nothing else" "$(got computed_ns)" "$(got write_bandwidth_delay_ns)"
	must labctl device --latency 100ns
}

# The slow node is 0. Its figures are those seen from CPU 1, on the other socket.
far=(--slow-node 0 --dram-latency 160ns --stall-per-miss 127ns)

checks_of_slow_node() {
	local percent calibrated=("${far[@]}") first_steps

	for percent in 0 25 50 100; do
		first_steps=(place "$percent")
		measure "--latency 500ns" load 32768
		check_range "$percent%: the lab serves that many loads from the slow node" \
			$(($(counted remote_misses) * 100 / 32768)) $((percent - 3)) $((percent + 3))
		check_range "$percent%: those alone are slowed, from that node's latency" \
			$(($(got computed_ns) - $(counted remote_misses) * 340)) -200000 200000
	done
	check_eq "the report names the node, and is sound" "$(got slow_node) $(got degraded)" "0 null"

	first_steps=(place 50)
	measure_settled "--write-latency 500ns" dirty 50000
	check_near "the write latency is that node's alone" "$charged_ns" \
		$(($(counted remote_writebacks) * 340)) 10

	must labctl device --prefetch
	measure "--read-bandwidth 4000GB/s" scan 65536
	check_near "and so is the bandwidth" "$(got read_lines)" \
		"$(counted remote_{misses,store_misses,l2_prefetches,l3_prefetches})" 3
	must labctl device --latency 100ns
}

check_kernel_share() {
	check_range "$1" "$(got kernel_delay_ns)" $(($(got computed_ns) * 2 / 3 + 1)) "$(got computed_ns)"
}

# check_kernel_charged PERCENT, after a read() of 2 MB at 300 ns
check_kernel_charged() {
	check_near "read() misses in the kernel" "$(counted kernel_load_misses)" 36000 "$1"
	check_near "which is charged by default" "$(got computed_ns)" \
		$(($(counted {,kernel_}{load,store}_misses) * 200)) 10
	check_kernel_share "and mostly put down to the kernel"
}

checks_of_kernel_time() {
	local bound=(numactl --cpunodebind=1 --membind=1) option

	must "${bound[@]}" head -c 2M /dev/zero >"$tmp/file"
	for option in --no-kernel-time ''; do
		held=held$((++nr_held))
		"${bound[@]}" workload gate "$tmp/$held" read "$tmp/file" gate "$tmp/read$held" &
		pid=$!
		reach "$held"
		emulate --latency 300ns $option
		mark
		release "$held"
		reach "read$held"
		take_stock
		collect "$pid"
		finish_off "$pid"
		[[ -z $option ]] ||
			check_range "--no-kernel-time leaves the kernel's misses out" "$(got computed_ns)" 0 200000
	done
	check_kernel_charged 15
	# The lab also counts the CPU's misses while the target waits, more on a busy host.
	check_range "at least for the file, and for no more than missed" "$(got computed_ns)" \
		$((32768 * 200 * 95 / 100)) $(($(counted {,kernel_}{load,store}_misses) * 200 * 105 / 100))
	check_match "and says that kernel threads are not slowed" "$report" '[Kk]ernel threads'
}
