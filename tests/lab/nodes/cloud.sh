#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine cloud --nodes 2
# kernels: 6.12
# when: full
#
# A guest with two sockets and no offcore events.

. tests/lab/lib/nodes.bash

check_chase "a chase without numactl" 1 "${run[@]}" --
check_match "  which is placed" "$(got placement)" 'runs on the CPUs of node [01] and prefers'
for node in 0 1; do
	check_chase "node $node's memory from node 1" 1 \
		numactl --cpunodebind=1 --membind="$node" "${run[@]}" --
done
check_chase "a command that moves itself" 1 "${run[@]}" -- numactl --cpunodebind=1 --membind=1

finish
