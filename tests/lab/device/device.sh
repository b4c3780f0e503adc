#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Write latency and bandwidth: the lab's own, then pmemu's.

. tests/lab/lib/device.bash

ready load 5000 dirty 10000
must labctl device --latency 200ns --write-latency 700ns
let_go
check_near "lab: a miss takes the longer of its read and its write-back" \
	"$(counted l3_stall_ns)" $(($(counted load_misses) * 167 + $(counted writebacks) * 500)) 2
must labctl device --latency 100ns

ready scan 6000
must labctl device --read-bandwidth 50MB/s
let_go
must labctl device --latency 100ns
line_ns=1280 burst_ns=0 check_floor "lab: a stream keeps to the bandwidth" 5000
check_range "lab: its late prefetches stall as L1 misses only" \
	"$(counted l1d_stall_ns)" $((2 * $(counted l2_stall_ns) + 1)) $((1 << 60))

checks_of_write_latency
checks_of_bandwidth

# With given figures a stream is nominally 32 lines deep.
must labctl device --prefetch
measure "--latency 20us" scan 50000
must labctl device --latency 100ns
check_range "a stream takes at least its lines' latencies, so many at a time" \
	$(($(got computed_ns) + $(got user_ns) + $(got kernel_ns))) $((50000 * 19000 / 32)) $((50000 * 20000 / 8))

# The first thread's crash ends the second, so the total tells how far that got.
# It is long, as the scheduler takes some milliseconds to part them.
taskset -c 0,1 workload gate "$tmp/pair" thread scan 1000000000 end scan 60000 crash &
pid=$! held=pair
reach pair
emulate --read-bandwidth $limit
let_go
collect "$pid"
check_near "two threads get as many lines each" "$(got read_lines)" 120000 25

taskset -c 0 workload gate "$tmp/rank" scan 5000 &
pid=$! rank=$!
reach rank
emulate --read-bandwidth $limit --share job
ready scan 5000 gate "$tmp/scanned"
refused "a share has one set of figures" 1 'share' \
	pmemuctl start "${calibrated[@]}" --pid "$pid" --read-bandwidth 1GB/s --share job
emulate --read-bandwidth $limit --share job
start=${EPOCHREALTIME/./}
release rank "$held"
wait "$rank"
release scanned
wait "$pid"
elapsed_ns=$(((${EPOCHREALTIME/./} - start) * 1000))
check_floor "targets that share a device have one limit" 10000
collect "$pid"
collect "$rank"
check_eq "and report its name" "$(got share)" job

# The last step starts with a dirty cache and spans many epochs, as its first is priced
# with the ratio of writes that the socket had before.
ready dirty 10000 gate "$tmp/one" dirty 15000 gate "$tmp/two" fill 8000 gate "$tmp/three" dirty 60000
emulate --latency 100ns
release "$held"
reach one
must pmemuctl set --pid "$pid" --write-latency 300ns >/dev/null
mark
release one
reach two
take_stock
must pmemuctl set --pid "$pid" --write-latency none --read-bandwidth 20MB/s >/dev/null
written=$(counted writebacks)
release two
reach three
must pmemuctl set --pid "$pid" --read-bandwidth unlimited --write-bandwidth $limit >/dev/null
held=three
let_go
collect "$pid"
check_near "set: a write latency, from then on" "$(got write_latency_delay_ns)" $((written * 200)) 3
line_ns=3200 check_debt "set: a read bandwidth" read_bandwidth_delay_ns 8000
check_debt "set: a write bandwidth" write_bandwidth_delay_ns "$(counted writebacks)"
check_near "the shares add up" "$(got computed_ns)" $(($(got write_latency_delay_ns) + \
	$(got read_bandwidth_delay_ns) + $(got write_bandwidth_delay_ns))) 1

sleeper
refused "one node cannot have a slow one beside it" 1 'node' \
	pmemuctl start "${calibrated[@]}" --pid "$pid" --slow-node 0 --latency 300ns
emulate --device optane-100 --latency 400ns
collect "$pid"
check_eq "an option overrides one field of a preset" \
	"$(got device) $(got read_latency_ns) $(got read_bandwidth_bytes_per_s)" "optane-100 (modified) 400 39400000000"
finish_off "$pid"

# Each run notes the knobs that it finds. The figures spare pmemuctl a calibration.
echo 'calibration = { dram_latency = "100ns"; stall_per_miss = "67ns"; };' >"$tmp/config"
# shellcheck disable=SC2016
PMEMU_CONFIG=$tmp/config capture labctl compare --runs 1 --json --device optane-100-dimm \
	--write-latency 1us -- sh -c 'echo $(labctl device | cut -d" " -f2) >>"$0"' "$tmp/knobs"
check_eq "lab: compare takes a preset" "$status $(field "$stdout" write_kbps)" "0 2300000" || note "$stderr"
check_eq "lab: its truths run on that device, and the rest on DRAM" "$(sort "$tmp/knobs" | uniq -c | xargs)" \
	"4 100 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 2 305 1000 62 6600000 2300000 0 0 0 1 0 0 256 123 0 0 0 0 0 0 0"

refused "lab: it has no second node to slow" 125 '--nodes 2' labctl device --slow-node 1 --latency 300ns
refused "lab: nor can it slow this kernel" 125 '--cache-kernel' labctl device --kernel-time --latency 300ns

finish
