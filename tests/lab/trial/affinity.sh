#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kernels: 6.12
# debug: no
#
# A trial keeps to its caller's CPUs, which here are CPU 0 alone.

. tests/lab/lib/core.bash

sleeper
must strace -f -e trace=sched_setaffinity -o "$tmp/calls" \
	pmemuctl start "${calibrated[@]}" --pid "$pid" --latency 300ns >/dev/null
check_eq "the trial asks for no other CPU" \
	"$(sed -n 's/.*\(\[.*\]\)) *= 0$/\1/p' "$tmp/calls" | sort -u)" '[0]'
collect "$pid"
finish_off "$pid"

finish
