#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --fake-nodes 2
# kernels: 6.1 6.12
# when: full
#
# tiering.md's recipe without a lower tier.

. tests/lab/lib/migrant.bash

check_eq "fake nodes are in one tier" "$(cat /sys/devices/virtual/memory_tiering/*/nodelist)" 0-1
check_eq "and both have CPUs" "$(</sys/devices/system/node/has_cpu)" 0-1

hurry_balancing
start_migrant 1
check_slow "pages on node 1 are slow" 90 110
recipe 'Without a lower tier'
eventually "NUMA balancing brings them to node 0" uses_fast_pages
check_slow "where they are fast" 0 10
stop_migrant

finish
