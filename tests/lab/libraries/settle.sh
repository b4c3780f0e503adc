#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# needs: library-users
#
# uses-settle makes 2,000 operations of ten misses, or 100,000 of none.

. tests/lab/lib/libraries.bash

# check_settlements NAME LOWEST HIGHEST [OPTION] CASE
check_settlements() {
	run --latency 1us "${@:4:$#-4}" -- taskset -c 1 uses-settle "${!#}"
	check_eq "$1: the run is good" "$status$stderr" 0
	check_range "$1" "$(got settlements)" "$2" "$3"
}

check_settlements "a run settles at each reading of the clock" 1900 2100 clock
check_settlements "but not with --no-settle" 0 0 --no-settle clock
check_settlements "pmemu_settle() needs no preloading" 1900 2100 --no-settle calls
check_settlements "a program that never misses seldom settles" 1 2000 hits

run --latency 1us --paused -- taskset -c 1 uses-settle only-clock
check_range "the report shows that a lump is one operation's delay" "$(got lump_ns)" 8500 12000
run --latency 1us --paused --no-settle -- taskset -c 1 uses-settle only-clock
check_range "and that it is larger without settling" "$(got lump_ns)" 18000 10000000

run --latency 1us -- uses-locks
check_eq "a slowed program's clocks and locks give the same results" "$status$stderr" 0
run --latency 1us --no-settle -- uses-settle resumes
check_eq "the first settlement after pmemu_resume() is made" "$status$stderr" 0

LD_PRELOAD=libjemalloc.so.2 run --latency 1us --flush-latency 1us --pmdk -- printenv LD_PRELOAD
check_match "the user's libraries come first, and the shim last" "$stdout" \
	'^libjemalloc.so.2:/[^:]*pmdk.so:/[^:]*/settle/[^:]*$'
# A program's own __asan_default_options() hides the shim's.
ASAN_OPTIONS=detect_leaks=0 run --latency 1us -- printenv ASAN_OPTIONS
check_eq "AddressSanitizer is told to start behind it" "$stdout" verify_asan_link_order=0:detect_leaks=0
run --latency 1us --no-inject -- printenv LD_PRELOAD
check_eq "with nothing to pay, nothing is preloaded" "$stdout" ''

must cp "$BUILD/pmemuctl" "$tmp"
refused "without the library a run is refused" 125 'no .*settle/x86_64.so.*--no-settle' \
	"$tmp/pmemuctl" run --latency 1us -- true

# shellcheck disable=SC2016
capture pmemuctl sweep --latency 1us --runs 1 --metric 'shim=shim ([0-9]+)' --csv "$tmp/sweep.csv" -- \
	sh -c 'echo shim $(grep -c libpmemu-settle /proc/self/maps)'
check_match "a sweep preloads it too" "$status $(tail -n 1 "$tmp/sweep.csv" | cut -d, -f10)" '^0 [1-9]'

finish
