#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine cloud
# kernels: 6.12
# debug: no
#
# A guest counts lines by an event that leaves out prefetches into L3. The trial
# finds how many those are.

. tests/lab/lib/nodes.bash

nr_lines=200000

check_plain_run 0

must labctl device --prefetch --latency 100ns
hold scan $nr_lines
slow "$pid" 300 --read-bandwidth 100GB/s
release "$held"
wait "$pid"
collect "$pid"
check_near "a stream's lines are counted whole" "$(got read_lines)" $nr_lines 10

hold load "$nr_loads"
slow "$pid" 300
must pmemuctl set --pid "$pid" --read-bandwidth 100GB/s >/dev/null
release "$held"
wait "$pid"
collect "$pid"
check_near "and a chase's, which needs no gain" "$(got read_lines)" "$nr_loads" 10

finish
