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

member=(setpriv --reuid 1234 --regid 1234 --groups 4321)
work=$tmp/home/pmemu-tutorial

# What the packages and the service would have done.
must taskset -pc 0,1 $$ >/dev/null
must install -D -t /usr/local/bin "$BUILD/pmemuctl"
must install -D -t /usr/local/lib/pmemu "$BUILD/libpmemu-pmdk.so" "$BUILD/libpmemu.so.1"
must cp -rL "$BUILD/settle" /usr/local/lib/pmemu
must install -D -t /usr/local/share/pmemu daemon/devices.conf
must install -D -t /usr/share/doc/pmemu/examples Documentation/examples/*
must chmod -R a+rX "$tmp"
must install -d -o 1234 "$tmp/home"
must send-request 2 7=4321 >/dev/null

# follow FIRST_LINE_REGEX SIZES runs the commands from that line on.
follow() {
	# shellcheck disable=SC2016  # They are Markdown's backquotes.
	sed -n "/$1/,\$p" Documentation/user/tutorial.md |
		sed -n '/^```sh$/,/^```$/ { /^```/d; /^keys=/d; p }' >"$tmp/commands"
	# shellcheck disable=SC2086  # Each size is a word.
	check "every command succeeds" "${member[@]}" env -C "$tmp/home" HOME="$tmp/home" \
		PATH=/usr/local/bin:/usr/bin $2 bash -e "$tmp/commands"
}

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

follow '^## Install' 'keys=1000 requests=1000 records=100 runs=2'
check_match "the transactions are charged on the preset" "$stderr" 'optane-100.* [1-9][0-9]* drains'
check_match "and all made" "$stdout" 'pushed 100 records'
check "the plot shows the throughput" grep -q throughput "$work/redis.svg"
check_range "the table has each latency, and the baseline" "$(grep -vc '^#' "$work/redis.csv")" 6 11
check_json "no target is left" "$(pmemuctl status --json)" '.targets == []'

finish
