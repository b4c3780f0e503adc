#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine spr-snc-cxl
# kernels: 6.12
#
# A slow node that is really further away owes only the rest of the latency.

. tests/lab/lib/tiers.bash

must taskset -pc 0,1 $$ >/dev/null

sampled --slow-node 2 -- placed anonymous node 2 load $steps
check_share "a card of 250 ns owes 250" 62
sampled --slow-node 0 -- placed anonymous node 0 load $steps
check_share "the other cluster, of 115 ns, owes 385" 96
sampled --slow-node 0 -- placed anonymous node 2 load $steps
check_share "a card that is not named owes nothing" 0

finish
