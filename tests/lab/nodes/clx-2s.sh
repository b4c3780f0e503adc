#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine clx-2s
# kernels: 6.12
# debug: no
#
# Two sockets: each one's memory is charged from its own latency, for stores too.

. tests/lab/lib/nodes.bash

check_plain_run 1
check_each_node 1 0 0

measure 1 "$nr_loads" 262144 numactl --interleave=all "${run[@]}" --
check_owed "a program that mostly stores, interleaved over both sockets" 10

finish
