#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load --machine cloud
# kernels: 6.12
# when: full
#
# predict works for a user of a guest that has no reference cycles.

. tests/lab/lib/predict.bash

check_chase '.terms.stores.counted'
echo 2 >/proc/sys/kernel/perf_event_paranoid
check_chase '.counted_mode == "user"' "${nobody[@]}"
finish
