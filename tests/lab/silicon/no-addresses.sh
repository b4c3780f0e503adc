#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load --no-spin --speed 1 --machine cloud
# lab: --no-load --no-spin --speed 1 --machine cloud --cpu zen4
# when: full
#
# A guest has neither PEBS nor IBS.

. tests/lab/lib/silicon.bash

event=0x20d1
[[ $PMEMU_LAB_CPU != zen* ]] || event=0xc1

check_exit "a precise event is refused" 1 'not supported' \
	taskset -c 1 silicon-address load-l1 config=$event precise=1 period=1024
check "there is no ibs_op" test ! -e /sys/bus/event_source/devices/ibs_op

finish
