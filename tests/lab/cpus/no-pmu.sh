#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu none --no-spin --speed 1
# kernels: 6.12
#
# The production module loads on a machine with no PMU, and says why it cannot work.

. tests/lib.sh

why='no performance counters.*bare metal'

check_exit "start is refused" 1 "$why" pmemuctl start --latency 300ns --pid $$
check_exit "calibrate is refused" 1 "$why" pmemuctl calibrate
check_exit "run is refused" 125 "$why" pmemuctl run --latency 300ns -- echo ran
check_eq "and runs nothing" "$stdout" ''
check_match "the module refuses by itself" \
	"$(send-request 3 "2=$$" 4+ 1=300 end 5+ 1=100000 2=67000 end)" "^ENODEV: .*$why"
check_match "status has no target, and gives the reason" "$(pmemuctl status)" "[Nn]o targets.*$why"
check "nothing is stored" test ! -e /var/lib/pmemu
check "the module unloads" rmmod pmemu

finish
