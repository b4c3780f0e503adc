#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine spr-snc-cxl
# kernels: 6.12
# debug: no
#
# A sibling cluster and a CXL card are each charged from their own latency.

. tests/lab/lib/nodes.bash

check_plain_run 1
check_each_node 1 2 0 2

measure 1 "$nr_loads" 0 numactl --interleave=all "${run[@]}" --
check_owed "a chase through all three nodes" 5

finish
