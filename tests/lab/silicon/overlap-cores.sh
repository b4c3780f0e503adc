#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --overlap --speed 40 --cpu adl --no-load
# lab: --overlap --speed 40 --cpu zen5 --no-load
# when: full
#
# The lab's cores differ, and their events see the overlap as real ones do.

. tests/lab/lib/overlap.bash

if [[ $PMEMU_LAB_CPU == adl ]]; then
	check_overlap "a P-core's window holds six misses that are 101 apart" far_apart 6 0
	check_overlap "and an E-core's three" far_apart 3 1
	finish
fi

check_overlap "Zen 5 has as many misses in flight as its L2 can" independent 64

poke 0xc0000301 0x3f
program 0 0x005f
program 1 0xa2d6
measure taskset -c 1 silicon-overlap eight_chases >/dev/null
check_stalls "event 5F adds up the misses in flight" 0 1 retire_stall_ns fill_buffer_ns

finish
