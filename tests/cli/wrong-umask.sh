#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# when: full
#
# Shows that the lab tests can fail, on a copy of the tree with one wrong umask.

. tests/lib.sh

table=arch/x86/p_cores.h
kernel=$(tools/lab/get-kernel 6.1) || bail "no kernel"

must cp -a Makefile arch daemon include kmod tools tests "$tmp"
must sed -i 's/0xa3, 0x06,/0xa3, 0x07,/' "$tmp/$table"
cmp -s "$table" "$tmp/$table" && bail "$table no longer has that umask"

cd "$tmp" || exit
BUILD=build PMEMU_LAB_CACHE=${kernel%/*} capture tests/run --verbose --kernel 6.1 \
	tests/lab/cpus/cascade-lake.sh
check_eq "the run fails" "$status" 1
check_match "as pmemu itself finds the event wrong" "$stdout" \
	'do not count what they should: l3_stalls \(CYCLE_ACTIVITY.STALLS_L3_MISS\)'

finish
