#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load --machine spr-snc-cxl
# kernels: 6.12
# when: full
#
# predict does not take a card for the sibling cluster.

. tests/lab/lib/predict.bash

check_chase '.far_share < 0.1'
capture "${predict[@]}" "${calibrated[@]}" -- numactl --membind=2 "${chase[@]}"
check_match "memory on the card" "$status $stderr" '^125 .*degraded.*is between'
finish
