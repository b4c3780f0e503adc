#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load --machine cloud-small
# kernels: 6.12
# when: full
#
# predict names the counters that a small instance leaves at 0.

. tests/lab/lib/predict.bash

check_exit "dead counters" 125 'was not run.*STALLS_L3_MISS.* counted 0' \
	"${predict[@]}" "${calibrated[@]}" -- true
finish
