#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# `pmemuctl predict` as a user runs it, on made-up recordings.

. tests/lib.sh

PATH=$(realpath "${BUILD:-build}"):$PATH
skylake=GenuineIntel-6-55-4

# expect NAME STATUS PATTERN ARGUMENTS...: the pattern is sought on stdout after
# a success and on stderr after a failure, with the white space squeezed.
expect() {
	local stream=stdout

	capture pmemuctl predict "${@:4}"
	(($2 == 0)) || stream=stderr
	if ((status == $2)) && [[ $2 == 0 || ! -s $tmp/stdout ]]; then
		check_match "$1" "$(tr -s ' \n' ' ' <"$tmp/$stream")" "$3"
	else
		fail "$1" "wanted: status $2, and no stdout after a failure" \
			"got:    status $status and:" "$stdout" "$stderr"
	fi
}

# The same, with a CPU and both latencies.
on_skylake() { expect "${@:1:3}" --cpu "$skylake" --dram-latency 90ns --latency 180ns "${@:4}"; }

# between NAME STATUS PATTERN DRAM-LATENCY LATENCY
between() { expect "${@:1:3}" --cpu "$skylake" --dram-latency "$4" --latency "$5" --json "$run"; }

run=$tmp/run.txt
cat >"$run" <<'END'

 Performance counter stats for './program':

     9,000,000,000      cycles
     2,600,000,000      CYCLE_ACTIVITY.STALLS_L1D_MISS      (57.14%)
     1,200,000,000      CYCLE_ACTIVITY.STALLS_L2_MISS       (57.14%)
       900,000,000      CYCLE_ACTIVITY.STALLS_L3_MISS       (57.14%)
       450,000,000      EXE_ACTIVITY.BOUND_ON_STORES        (57.14%)
         3,000,000      MEM_LOAD_RETIRED.L3_MISS            (57.14%)
        10,000,000      OFFCORE_REQUESTS.DEMAND_DATA_RD     (57.14%)

       4.100000000 seconds time elapsed
END
awk '$1 ~ /,/ { gsub(",", "", $1); print $1 ";;" tolower($2) ":u;1;57,14;;" }' \
	"$run" >"$tmp/run.csv"
awk '$1 ~ /,/ { gsub(",", "", $1)
	printf "{\"counter-value\" : \"%s.000000\", \"event\" : \"%s\"}\n", $1, $2 }' \
	"$run" >"$tmp/run.json"
grep -v L1D "$run" >"$tmp/short.txt"
sed 's/900,000,000/<not counted>/' "$run" >"$tmp/uncounted.txt"
cat "$run" "$run" >"$tmp/twice.txt"

# Late prefetches add 6.8 x 1300/9000 x (900/1200)^2 x (90 - 32)/90.
unified='"slowdown": 1\.556'
on_skylake "unified is the default" 0 '"model": "unified".*"constants": "published"' --json "$run"
on_skylake "the text form" 0 "$unified" --json "$run"
on_skylake "the -x form" 0 "$unified" --json "$tmp/run.csv"
on_skylake "the -j form" 0 "$unified" --json "$tmp/run.json"
on_skylake "standard input" 0 "$unified" --json - <"$run"
on_skylake "terms in JSON" 0 '"stores": \{ "added": 0\.05, "share": 0\.0899' \
	--json "$run"
on_skylake "terms in text" 0 'slowdown 1\.556.* loads \+0\.150 27%.*No lines were counted' "$run"
on_skylake "full" 0 '"slowdown": 1\.5625' --json --model full "$run"
on_skylake "the terms are those that the events allow" 0 \
	'slowdown 1\.200.* stores \+0\.050 25% Skylake.*late prefetches are left out' "$tmp/short.txt"
on_skylake "stalls" 0 '"slowdown": 1\.2,' --json --model stalls "$run"
on_skylake "a stall per miss" 0 '"slowdown": 1\.25,' --json --model stalls \
	--stall-per-miss 45ns "$run"
on_skylake "quartz" 0 '"slowdown": 1\.1,' --json --model quartz "$run"
on_skylake "estimated hits are noted" 0 'L3 hits .*estimated' --model quartz "$run"
on_skylake "user-only counts are noted" 0 'user mode' "$tmp/run.csv"
between "none at DRAM's latency" 0 '"slowdown": 1\.0,' 90ns 90ns
between "the longest latency" 0 '"slowdown": 836\.1' 90ns 100us
on_skylake "stalls needs fewer events" 0 'slowdown 1\.2' --model stalls \
	"$tmp/short.txt"
expect "help" 0 '--stall-per-miss' --help

on_skylake "a missing event" 1 'L1D_MISS is missing.*perf stat .*-e cycles,' \
	--model full "$tmp/short.txt"
on_skylake "an uncounted event" 1 'L3_MISS \(line 7\) is <not counted>' \
	"$tmp/uncounted.txt"
on_skylake "two runs" 1 'second run' "$tmp/twice.txt"
on_skylake "no such file" 1 'absent: No such file' "$tmp/absent"
on_skylake "a directory" 1 'Is a directory' "$tmp"
expect "an unknown CPU" 1 'Skylake-SP' --cpu GenuineIntel-6-01-0 \
	--dram-latency 90ns --latency 180ns "$run"
between "no room for the default stall" 1 '--stall-per-miss' 20ns 180ns

on_skylake "no file" 2 'one FILE'
on_skylake "two files" 2 'one FILE' "$run" "$run"
on_skylake "a mistyped model" 2 'quartz' --model quarts "$run"
between "a bare number" 2 '--latency.*300' 90ns 300
between "faster than DRAM" 2 'below' 90ns 50ns
between "too slow" 2 '100 ?us' 90ns 1s
expect "a malformed CPU" 2 "$skylake" --cpu skylake "$run"
on_skylake "a stall above the latency" 2 '--stall-per-miss is a part' \
	--stall-per-miss 91ns "$run"
expect "no latency" 2 '--latency is missing' --dram-latency 90ns "$run"
expect "no DRAM latency" 2 '--dram-latency is missing' --latency 190ns "$run"

# on CPU NAME STATUS PATTERN LINE...: 90 ns becomes 190 ns.
on() {
	printf '%s\n' "${@:5}" >"$tmp/lines"
	expect "${@:2:3}" --cpu "$1" --dram-latency 90ns --latency 190ns "$tmp/lines"
}

# A second's 250 million lines, 32 at a time, take 1.484 s at 190 ns.
stream=('1000.00,msec,task-clock' '3000000000,,cycles' '30,,CYCLE_ACTIVITY.STALLS_L3_MISS')
on "$skylake" "a stream is bound by its lines" 0 'slowdown 1\.48[45].* in_flight \+0\.48' \
	"${stream[@]}" '250000000,,LONGEST_LAT_CACHE.MISS'
on "$skylake" "which need the time" 0 'slowdown 1\.000.*No lines' \
	"${stream[@]:1}" '250000000,,LONGEST_LAT_CACHE.MISS'

# Ten million misses, of which the stalls leave room for 2.5 million in turn.
on AuthenticAMD-25-11-1 "Zen 4 goes by its stalls" 0 'slowdown 1\.250' \
	'1000.00,msec,task-clock' '3000000000,,cycles' '10000000,,rc843' \
	'600000000,,ex_no_retire.load_not_complete' \
	'60000000,,de_dis_dispatch_token_stalls1.store_queue_rsrc_stall'
on AuthenticAMD-26-2-1 "and Zen 5, by its loads' alone if it must" 0 'slowdown 1\.227.*store_queue.*left out' \
	'1000.00,msec,task-clock' '3000000000,,cycles' '10000000,,rc843' '600000000,,ra2d6'

haswell=('3000000000,,cycles' '900000000,,CYCLE_ACTIVITY.STALLS_L2_PENDING' '0,,RESOURCE_STALLS.SB'
	'1000000,,MEM_LOAD_UOPS_RETIRED.L3_MISS' '0,,MEM_LOAD_UOPS_RETIRED.L3_HIT')
on hsx "Haswell waits no more often than it misses" 0 'slowdown 1\.100.*unified' \
	'1000.00,msec,task-clock' "${haswell[@]}"
on hsx "and without the time its stalls are weighted" 0 'slowdown 1\.333.*weighted' "${haswell[@]}"

loads=MEMORY_ACTIVITY.STALLS_L3_MISS stores=EXE_ACTIVITY.BOUND_ON_STORES
e_loads=MEM_BOUND_STALLS.LOAD_DRAM_HIT e_stores=MEM_SCHEDULER_BLOCK.ST_BUF
p_cores="8,000,000,000 cpu_core/cycles/ (25.00%)
480,000,000 cpu_core/$loads/ (25.00%)
0 cpu_core/$stores/ (25.00%)"
e_cores="4,000,000,000 cpu_atom/cycles/ (75.00%)
1,660,000,000 cpu_atom/$e_loads/ (75.00%)
0 cpu_atom/$e_stores/ (75.00%)"
# A quarter of 0.1, and three quarters of 0.5.
on adl "each type of core weighs by its time" 0 'slowdown 1\.400 .*75% of the time on E-cores' \
	"$p_cores" "$e_cores"
on adl "shares that a mail has wrapped" 0 'slowdown 1\.400' \
	"$(printf '%s\n' "$p_cores" "$e_cores" | sed 's/ (/\n(/')"
on adl "a share that is lost" 1 'do not both give the share' "$p_cores" \
	"${e_cores// (75.00%)/}"
on adl "an E-core's store stalls fit beside its load stalls" 0 'stores \+0\.111' \
	'1000 cpu_atom/cycles/' "900 $e_loads" "800 $e_stores"
on adl "E-cores alone" 0 'slowdown 1\.500' "$e_cores" '<not counted> cpu_core/cycles/ (0.00%)'
on adl "half of a hybrid recording" 1 'covers only 25%' "$p_cores"
on adl "E-cores without their stalls" 1 "of the E-cores.*cpu_atom/$e_loads/" \
	"$p_cores" '4,000,000,000 cpu_atom/cycles/ (75.00%)'
on adl "merged cycles" 1 'hybrid-merge' '9000 cycles' "90 $loads" "90 $e_loads"
on spr "a hybrid recording on another CPU" 1 'ran on cpu_atom' "$p_cores" "$e_cores"
on spr "a dead counter" 1 "$loads .line 2. is 0 .*dead" \
	'5000000000,,cycles' "0,,$loads" "1000,,$stores"
on spr "the older stall event" 0 'slowdown 1\.100 .*stand in' \
	'5000000000 cycles' '300000000 cycle_activity.stalls_l3_miss' "0 $stores"
on skx "stalls that do not nest" 1 'is a part of' '1000 cycles' "0 $stores" \
	'600 cycle_activity.stalls_l3_miss' '100 cycle_activity.stalls_l2_miss' \
	'700 cycle_activity.stalls_l1d_miss'
fills='3,000,000 ls_dmnd_fills_from_sys.mem_io_local
0 ls_dmnd_fills_from_sys.mem_io_remote'
on zen3 "task-clock in ns" 0 'slowdown 1\.300' '1,000,000,000 task-clock' \
	'3,000,000,000 cycles' "$fills"
on zen3 "an interval without its time" 1 'clock has counts for 1 intervals' \
	'1.000163297 1,000.00 msec task-clock' \
	"$(printf '%s\n' '3,000,000,000 cycles' "$fills" | sed 's/^/1.000163297 /p; s/^1/2/')"
on zen3 "a time that includes idle CPUs" 1 'idle CPUs' \
	"Performance counter stats for 'system wide':" '8,000.00 msec cpu-clock' \
	'3,000,000,000 cycles' "$fills"
for prefix in 'node07: ' '> ' '0: ' '2026-01-05 10:00:11 '; do
	sed "s/^/$prefix/" "$run" >"$tmp/prefixed"
	on_skylake "lines after '$prefix'" 0 "$unified" --json "$tmp/prefixed"
done
on_skylake "a stall far below the latency" 2 'from 18ns' --stall-per-miss 6ns "$run"
between "a latency that no DRAM has" 2 'no DRAM' 2ns 180ns

on_skylake "a file after --" 0 "$unified" --json -- "$run"
chmod +x "$run"
on_skylake "though it is executable" 0 "$unified" --json -- "$run"
on_skylake "options after the file" 0 "$unified" "$run" --json
on_skylake "a command on another CPU" 2 '--cpu goes with' -- sort -n
expect "a command without --" 2 'COMMAND after --' --latency 190ns sort big

finish
