#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine cloud
# kernels: 6.12
#
# A guest with one fixed counter, no offcore or uncore events, and readings that trap.

. tests/lab/lib/device.bash

measure "--latency 450ns" load 20000 store 5000
check_delay "the delay" "$(counted load_misses store_misses)" 450

measure "--bandwidth 100GB/s --latency 450ns --best-effort" load 10000
check_near "lines are counted without an offcore event" "$(got read_lines)" "$(counted load_misses)" 2
check_match "and write-backs without the uncore" "$report" 'as they leave L2'

# The machine's longest epoch is the sign that a thread owes next to nothing.
ready syscalls 300 gate "$tmp/warm" syscalls 2000
emulate --latency 101ns
release "$held"
reach warm
nr_reads=$(pmu_stat counter_reads) held=warm
let_go
nr_reads=$(($(pmu_stat counter_reads) - nr_reads))
collect "$pid"
check_range "4000 system calls that owe nothing do not each read the counters" "$nr_reads" 1 8000

# Elsewhere, the epochs of a target with several threads take 30 interrupts to lengthen.
ready thread gate "$tmp/second" end gate "$tmp/first" load 40000 gate "$tmp/idled"
release "$held"
reach first
emulate --latency 101ns
release first
reach idled
collect "$pid"
check_range "nor does the timer keep reading them" "$(got interrupts)" 0 \
	$((8 + ($(got user_ns) + $(got kernel_ns) + $(got overhead_ns)) / 700000))
finish_off "$pid"

# Its timer finds it asleep each time, so only system calls can close an epoch.
bursts=()
for _ in {1..24}; do
	bursts+=(onward 600 nap 2000)
done
ready syscalls 2000 "${bursts[@]}" gate "$tmp/served"
emulate --latency 450ns
mark
release "$held"
reach served
take_stock
look "$pid"
check_near "each of 24 short bursts misses" "$(counted load_misses)" 14400 10
check_range "and the thread pays as it goes" "$(got computed_ns)" \
	$(($(counted load_misses) * 350 * 2 / 3)) $(($(counted load_misses store_misses) * 360))
# Or the counters might still be on when writes stop working.
collect "$pid"
finish_off "$pid"

must echo 1 >"$silicon/deaf"
sleeper
refused "a hypervisor that ignores writes is refused, before any RDPMC" 1 'ignore writes|does not know' \
	pmemuctl start "${calibrated[@]}" --pid "$pid" --latency 300ns
finish_off "$pid"

finish
