#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load --machine clx-2s
# when: full
#
# predict keeps the store term where three counters are free on two sockets.

. tests/lab/lib/predict.bash

check_chase '.terms.stores.added > 0 and .far_share < 0.1'
capture "${predict[@]}" "${calibrated[@]}" -- numactl --membind=1 "${chase[@]}"
check_match "one counter cannot apportion far memory" "$status $stderr" '^125 .*degraded.*numactl'
finish
