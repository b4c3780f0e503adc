#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu skx
# needs: tiers-programs
#
# --slow-path: which mappings are slow, by PEBS.

. tests/lab/lib/tiers.bash

must mkdir $slow
must ln -s $slow "$tmp/link"

sampled --slow-path $slow/pool -- placed share $slow/pool load $steps
check_share "a file that is made later is slow" 100
check_match "the report names it, the back end and its samples" \
	"$(got slow_memory) $(got backend) $(got samples) $(got degraded)" "^path $slow/pool perf [0-9]{2,} null$"
sampled --slow-path $slow/pool -- placed share $slow/pool.old load $steps
check_share "one whose name only begins alike is not" 0
check_match "and that is warned of" "$report" 'nearly nothing was slow'
sampled --slow-path "$tmp/link/" -- sh -c "mkdir $slow/new && exec placed share $slow/new/a remove $slow/new/a remap fork load $steps"
check_share "a folder's file is, through a link, an exec, an unlink, an mremap and a fork" 100
sampled --slow-path $slow -- placed private $slow/pool write load $steps
check_share "a private copy of it is not" 0
sampled --slow-path $slow -- placed anonymous load $steps share $slow/pool store $steps
check_share "stores to it are, after loads from elsewhere" 100

# Linking its chain takes 32,768 misses.
must truncate -s 4M $slow/mixed
sampled --slow-path $slow -- tiers -s $slow/mixed chase 50 $((steps - 32768))
check_share "half of a chase's pages are half of its delay" 50

sampled --slow-pmalloc -- placed pmalloc "$BUILD/libpmemu.so.1" write load $steps anonymous load $steps
check_share "pmemu_malloc() alone can be slow" 100

sleeper
slow "$pid" 300
refused "a target that began without samples cannot have them" 1 'began without' \
	pmemuctl set --pid "$pid" --slow-path $slow
refused "nor can another beside it, on the direct back end" 125 'needs the perf back end' \
	pmemuctl run "${calibrated[@]}" --latency 300ns --slow-path $slow -- true
collect "$pid"
slow "$pid" 300 --slow-path $slow
report=$(pmemuctl set --json --pid "$pid" "${calibrated[@]}" --slow-path none)
check_eq "one that has them can slow all memory" "$(got slow_memory)" all
collect "$pid"
finish_off "$pid"
check "the last target gives the counters back" sh -c "echo 1 >$silicon/hold"

finish
