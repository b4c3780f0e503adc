#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# lab: --speed 10
# when: full
#
# The tutorial's own commands, as a member of the group. They must work and leave
# their results: how much slower Redis gets is for `make bench`. The placements differ
# only where misses are counted, so the second boot runs their section alone.

. tests/lab/lib/libraries.bash
. tests/lab/lib/tutorial.bash

pmemu_gid=4321

# What the packages and the service would have done.
must taskset -pc 0,1 $$ >/dev/null
must install -D -t /usr/local/bin "$BUILD/pmemuctl"
must install -D -t /usr/local/lib/pmemu "$BUILD/libpmemu-pmdk.so" "$BUILD/libpmemu.so.1"
must cp -rL "$BUILD/settle" /usr/local/lib/pmemu
must install -D -t /usr/local/share/pmemu daemon/devices.conf
must install -D -t /usr/share/doc/pmemu/examples Documentation/examples/*
must send-request 2 7=$pmemu_gid >/dev/null

slow_share() { sed -n 's/^ *slow share *\([0-9]*\).*/\1/p' "$tmp/home/slow-$1.txt"; }

if [[ -e /run/lab/trim ]]; then
	follow '^## Two placements' 'keys=16384 requests=1200000'
	note "$(grep -hE '^  (slow share|samples)' "$tmp"/home/slow-*.txt)"
	check_match "the profile puts the index before the records" "$stderr" \
		'MAPPING[^/]*/dev/shm/index[^/]*/dev/shm/records'
	check_range "a slow index has four fifths of the waits" "$(slow_share index)" 68 92
	check_range "and slow records one fifth" "$(slow_share records)" 8 32
	finish
fi

follow_all
finish
