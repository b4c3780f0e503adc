#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu adl
#
# Threads that get no samples degrade their target. Here CPU 1 is an E-core.

. tests/lab/lib/tiers.bash

sampled --slow-path $slow -- placed share $slow load $steps
check_match "a run on an E-core is degraded" "$status $(got degraded)" '^125 too few addresses'
sampled --slow-path $slow -- taskset -c 0 placed share $slow load $((3 * steps))
check_eq "one on a P-core is not" "$status $(got degraded)" "0 null"

finish
