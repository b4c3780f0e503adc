#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu hsx --cache-kernel
# when: full
#
# Beside any target, a calibration is right or refuses.

. tests/lab/lib/calibration.bash

check_calibrates "the kernel's misses are not taken for the chase's" 0,0 93000 pmemuctl calibrate

calibrated=(--dram-latency 100ns --stall-per-miss 93ns)
sleeper
for option in --kernel-time --no-kernel-time; do
	slow "$pid" 300 $option
	check_calibrates "beside a target with $option" 0,0 93000 pmemuctl calibrate
	collect "$pid"
done

stored=$(<$store)
slow "$pid" 300 --model misses --write-latency 1us
refused "without room for the stall events it refuses" 1 'other targets.*try again' \
	pmemuctl calibrate
check_eq "and stores nothing" "$(<$store)" "$stored"

finish
