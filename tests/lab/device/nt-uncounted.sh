#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Skylake has no event for non-temporal stores. They are charged, or the run is degraded.

. tests/lab/lib/device.bash

first_steps=(stream 32768)
must labctl device --prefetch

measure "--write-bandwidth 500MB/s" memcpy 300000
check_near "a copy's lines are charged" "$(got written_lines)" "$(counted nt_lines)" 3
check_eq "  and the run is sound" "$(got degraded)" null

measure "--write-bandwidth 100MB/s" scatter 300000
check_match "stores that read nothing degrade the run" "$(got degraded)" non-temporal
measure "--write-bandwidth 100GB/s" scatter 300000
check_eq "  unless they are far below the limit" "$(got degraded)" null
measure "--latency 1us --write-latency 50ns --write-bandwidth 100GB/s" scatter 30000
check_range "  and they do not pay a read's latency" "$(got computed_ns)" 0 $((30000 * 900 / 10))

blocks="--write-bandwidth 2GB/s --block-size 256B"
measure "$blocks" memcpy 300000
check_match "a copy degrades the run where evicted lines cost more" "$(got degraded)" non-temporal
measure "--write-bandwidth 1GB/s --block-size 256B" dirty 50000
check_eq "scattered write-backs do not" "$(got degraded)" null

taskset -c 0 workload gate "$tmp/neighbour" stream 1000000000 &
neighbour=$!
ready load 100000
emulate --write-bandwidth 100MB/s
release neighbour
let_go
finish_off "$neighbour"
collect "$pid"
check_eq "nor do a neighbour's non-temporal stores" "$(got degraded)" null
check_range "  which are not charged either" "$(got written_lines)" 0 2000

finish
