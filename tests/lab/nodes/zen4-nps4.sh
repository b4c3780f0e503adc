#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine zen4-nps4
# kernels: 6.12
# when: full
#
# The other nodes of an AMD socket count as far, and are none the worse for it.

. tests/lab/lib/nodes.bash

check_plain_run 1
check_each_node 1 0 1 2 3

measure 1 "$nr_loads" 65536 numactl --interleave=all "${run[@]}" --
check_owed "loads and stores through all four nodes" 10

finish
