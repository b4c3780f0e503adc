#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load --cpu adl --quirk unknown-hybrid
# kernels: 6.12
# when: full
#
# predict does not count an E-core with a P-core's events.

. tests/lab/lib/predict.bash

given=("${predict[@]}" "${calibrated[@]}" --json)

check_exit "both types of core" 125 'CPU 1 seems to be an E-core.*taskset' \
	taskset -c 0,1 "${given[@]}" -- true
check_delay "the P-core alone" $(($(misses_of "${chase[@]}") * 200)) '.model == "unified"' \
	taskset -c 0 "${given[@]}" -- "${chase[@]:3}"

# The scheduler would rather have the trials on the idle E-core.
(while :; do :; done) &
for try in 1 2 3; do
	check "a busy P-core, try $try" taskset -c 0 "${given[@]}" -- true
done
finish_off $!
finish
