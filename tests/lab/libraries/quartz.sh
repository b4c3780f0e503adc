#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# needs: library-users
# debug: no
#
# A program for Quartz is slowed by what it misses, and its statistics say so.
#
# What users of Quartz (by issue) and of CXLMemSim ran into, and its test:
#
#   4, 47   what this machine can emulate      doctor.sh
#   9       numactl's policy is honoured       libnvmemul.sh: the user's NUMA policy is kept
#   13      small blocks are fast              make bench-alloc
#   14, 39  why the module does not load       doctor/module.sh; commands.sh: no module
#   15, 31  which writes are charged           libnvmemul.sh: no write was charged; delay.sh: stores
#   16      a short run has its last epoch     below; delay.sh: the last partial epoch
#   18      an unknown CPU is named            unknown-cpu.sh
#   20      forks and many processes           libnvmemul.sh: execs and children; threads.sh
#   25      counters that do not count         no-pmu.sh; selftest/one-node.sh: dead counters
#   26      counters that wrap or die          registers.sh
#   42      which memory is slow               libnvmemul.sh: it is told ...
#   44      a bad cache file                   calibration.sh: a corrupt store
#   48      bandwidth with no throttle         below
#   49      no thread or signal in the program libnvmemul.sh
#   50      the module builds on new kernels   tests/types; dkms.sh
#   CXLMemSim:
#   2, 16   the documented commands run        tutorial.sh
#   7       a missing uncore is named          diagnoses.sh
#   10      a failed exec is reported          commands.sh: run gives 127
#   12, 14  no PMU, apart from no permission   no-pmu.sh; commands.sh: no permission
#   21      one diagnosis, hybrid CPUs too     diagnoses.sh; doctor/module.sh

. tests/lab/lib/libraries.bash

must taskset -pc 0,1 $$ >/dev/null
elements=30000

before=$(misses)
capture taskset -c 1 uses-quartz chase $elements 0
missed=$(($(misses) - before))
check_eq "a benchmark of Quartz's kind runs" "$status" 0 || note "$stderr"
# The lab's cache holds an eighth of the chain.
check_range "it reads its own accesses" "$(printed accesses)" $((elements * 80 / 100)) $((elements * 105 / 100))
check_eq "it and its worker are the terminated threads" "$(statistic "$stdout" 'Terminated threads')" 2
check_range "with the accesses of building the chain too" \
	"$(statistic "$stdout" 'NVM accesses')" $elements "$missed"
check_range "each of which is delayed by 300 ns" "$(statistic "$stdout" 'injected delay in usec')" \
	$(($(statistic "$stdout" 'NVM accesses') * 294 / 1000)) $((missed * 306 / 1000))

run --quartz-config "$NVMEMUL_INI" -- workload load 500
check_range "a short run has its accesses" "$(statistic "$stdout" 'NVM accesses')" 400 1000000
check_eq "and the statistics agree with pmemu's report" \
	"$(statistic "$stdout" 'injected delay in usec')" $(($(got computed_ns) / 1000))

NVMEMUL_LATENCY_ENABLE=0 NVMEMUL_BANDWIDTH_ENABLE=1 NVMEMUL_BANDWIDTH_READ=50 \
	NVMEMUL_BANDWIDTH_WRITE=-1 run --quartz-config "$NVMEMUL_INI" -- workload load 5000
check_range "bandwidth is limited with no throttle register" "$(got read_bandwidth_delay_ns)" \
	$(($(got read_lines) * 64 * 20 / 2)) $(($(got read_lines) * 64 * 20))

spawn forever
slow "$pid" 300 --model stalls
eventually "a chase earns delay" exceeds "$pid" paid_ns 0
check_json "the live table has its slowdown, delay share and traffic" \
	"$(pmemuctl status --watch --interval 20ms --count 1 --json)" \
	"map(.tid) == [null, $pid] and all(.slowdown > 1 and .read_bytes_per_s > 0 and .read_is_estimate and
	(.delay_share - 1 + 1 / .slowdown | fabs) < 0.001)"
finish_off "$pid"

refused "a missing file stops the program" 255 'cannot read /absent' env NVMEMUL_INI=/absent uses-quartz

finish
