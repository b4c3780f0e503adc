#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --fake-nodes 2 --cache-kernel
# kernels: 6.1 6.12
# when: full
#
# A target owes for the copies that its own move_pages() makes, and for no others.
# One call has too few samples to judge, so this takes the mean of many.

. tests/lab/lib/migrant.bash

there_and_back() {
	local i

	for ((i = 0; i < $1; i++)); do
		tell move 1
		tell move 0
	done
}

start_migrant 0
charge there_and_back 16
charged_ns=$((charged_ns / 32))
check_copy "its own copies are charged" 40 180

charge migratepages "$pid" 0 1
check_copy "one that another process makes is not" 0 10
check "though it moves every page" has_slow_pages
check_slow "and they are slow" 90 110
stop_migrant

start_migrant 0 --no-kernel-time
charge there_and_back 1
check_copy "with --no-kernel-time, nor are its own" 0 10
stop_migrant

finish
