#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage, inside the lab: SPAN_MS=N rows.sh GROUP...
#
# Prints rows of the device table.
set -euo pipefail
export LC_ALL=C
PATH=$BUILD/bench:$PATH

. tests/bench/accuracy/redis.bash

scratch=$(mktemp -d /dev/shm/device.XXXXXX)
# About how long a run on slow memory is timed for.
span_ns=$((SPAN_MS * 1000000))

# row NAME LIMIT OPTION... -- COMMAND...
row() { device-row -n "$1" -f "elapsed:$2" "${@:3}"; }

group_writes() {
	local ns

	for ns in 300 500 1000; do
		row "dirtying chase, writes of $ns ns" 3 --write-latency "${ns}ns" -- \
			traffic dirty 1 $((2 * span_ns / ns))
	done
	row "read-only chase, writes of 1000 ns" 3 -c --write-latency 1us -- \
		traffic chase 1 $((span_ns / 100))
}

# native_mbps KIND THREADS prints the median of three: what all threads step through.
native_mbps() {
	local lines=100000 ns

	ns=$(for _ in 1 2 3; do
		labctl time -o /dev/null --prefetch -- traffic "$1" "$2" $lines
	done | sort -k2n | sed -n '2s/.* //p')
	echo $(($2 * lines * 64 * 1000 / ns))
}

# streams KIND OPTION LINES_PER_STEP: a copy reads the line that it writes, too.
streams() {
	local threads native percent mbps

	for threads in 1 2; do
		native=$(native_mbps "$1" $threads)
		for percent in 10 25 50; do
			mbps=$((native * percent / 100))
			row "$1 x$threads at $percent% of native, $(($3 * mbps)) MB/s" 5 \
				"$2" "$(($3 * mbps))MB/s" -- \
				traffic "$1" $threads $((span_ns * mbps / 64000 / threads))
		done
	done
}

group_streams() {
	streams read --read-bandwidth 1
	streams write --write-bandwidth 1
	streams copy --bandwidth 2
}

# beside KIND OTHER OPTION: a stream keeps some 16 lines in the queue, ahead of each miss.
beside() {
	local mbps

	for mbps in 500 2000; do
		row "$1 beside a $2 stream, $mbps MB/s" 20 --latency 300ns "$3" "${mbps}MB/s" -- \
			traffic "$1+$2" 2 $((span_ns * mbps / 64000 / 16))
	done
}

# A stream's depth matters here, and shows only to a calibration that has the prefetcher.
group_light() {
	local -x PMEMU_STATE_DIR=$scratch/prefetching
	local mbps

	labctl time -o /dev/null --prefetch -- pmemuctl calibrate >/dev/null
	beside chase read --read-bandwidth
	beside light read --read-bandwidth
	beside chase write --write-bandwidth
	beside dirty write --write-bandwidth
	for mbps in 500 2000; do
		row "flushes beside a write stream, $mbps MB/s" 20 --latency 300ns --flush-latency 300ns \
			--write-bandwidth "${mbps}MB/s" -e hooked-writes -- \
			writes beside 64 2 $((span_ns * mbps / 64000 / 16))
	done
}

# The lab's device is slow for the client too, so both draw on one.
group_redis() {
	start_redis "$scratch/redis"
	device-row -n "Redis on optane-100" -f whole:10 -r 5 -p "$server" \
		--device optane-100 --share redis -- taskset -c 1 \
		redis-benchmark -s "$scratch/redis" -t get -r 2000 -n 1200 -c 1 -P 8 -q
	kill "$server"
}

# The truth runs the program as it was written, and pmemu one built with pmemu_inline.h.
group_flushes() {
	local device figure

	for device in optane-100 cxl-c; do
		for figure in mean p99; do
			device-row -n "B+-tree inserts on $device, $figure" -f $figure:10 --device $device \
				-s "$(realpath "$BUILD/libpmemu-settle.so")" -e hooked-btree -- btree 30000 2000
		done
	done
}

# records SUFFIX KIND..., of two threads on optane-100-dimm
records() {
	local kind bytes rebuilt

	for kind in "${@:2}"; do
		rebuilt=()
		[[ $kind != flushed ]] || rebuilt=(-e hooked-writes)
		for bytes in 64 256; do
			row "$kind records of $bytes B$1" 15 -r 3 --device optane-100-dimm \
				"${rebuilt[@]}" -- writes "$kind" $bytes 2 $((span_ns * 64 / 222 / bytes))
		done
	done
}

# Skylake cannot count non-temporal stores, and so degrades the runs that are left out here.
group_blocks() {
	records '' stored flushed
	[[ $PMEMU_LAB_CPU == skx ]] || records '' streamed
}

group_overlapping() {
	records ', out of order' flushed
	[[ $PMEMU_LAB_CPU == skx ]] || records ', out of order' stored streamed
}

group_memcpy() {
	row "memcpy of 64 MB, writes of 500 MB/s" 5 -r 3 --write-bandwidth 500MB/s -- writes memcpy 64
}

group_node() {
	local percent control=(-c)

	for percent in 0 25 50 100; do
		taskset -c 0 device-row -n "chase, $percent% on a node of 500 ns" -f elapsed:5 \
			"${control[@]}" --slow-node 1 --latency 500ns -- \
			traffic chase 1 $((span_ns / (100 + 4 * percent))) $percent
		control=()
	done
}

group_kernel() {
	local on_node_0=(numactl --cpunodebind=0 --membind=0) ns

	export TRAFFIC_FILE=$scratch/file
	"${on_node_0[@]}" head -c 2M /dev/zero >"$TRAFFIC_FILE"
	for ns in 300 1000; do
		"${on_node_0[@]}" device-row -n "read() of tmpfs, --kernel-time, $ns ns" \
			-f elapsed:10 --kernel-time --latency "${ns}ns" -- traffic file 1 16384
	done
}

{ pmemuctl calibrate || pmemuctl calibrate; } >/dev/null
for group; do
	"group_$group"
done
