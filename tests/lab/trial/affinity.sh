#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --nodes 2 --smp 4
# kernels: 6.12
# debug: no
#
# A trial keeps to its caller's CPUs, which here are one of each node's two.

. tests/lab/lib/core.bash

workload gate "$tmp/held" &
pid=$!
reach held
must taskset -pc 0-3 "$pid" >/dev/null
must taskset -c 0,2 strace -f -e trace=sched_setaffinity -o "$tmp/calls" \
	pmemuctl start "${calibrated[@]}" --pid "$pid" --latency 300ns >/dev/null
check_eq "the trial visits both nodes, and asks for no other CPU" \
	"$(sed -n 's/.*\[\(.*\)\]) *= 0$/\1/p' "$tmp/calls" | tr ' ' '\n' | sort -u | xargs)" '0 2'
collect "$pid"
finish_off "$pid"

finish
