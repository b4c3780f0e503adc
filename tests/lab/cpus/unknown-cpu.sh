#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu unknown
#
# A PMU whose events pmemu does not know is left alone, until the config file
# describes it.

. tests/lab/lib/core.bash
. tests/lab/lib/encodings.bash

export PMEMU_CONFIG=$tmp/pmemu.conf
start=(pmemuctl start "${calibrated[@]}" --latency 300ns --pid)

describe() { echo "cpu = { $1 };" >"$PMEMU_CONFIG"; }

describe ''
refused "start names this CPU, the supported ones and the way out" 1 \
	'GenuineIntel-6-FA-0: this CPU is unknown.*config file.*skx' "${start[@]}" $$
check_match "the module refuses by itself" \
	"$(send-request 3 "2=$$" 4+ 1=300 end 5+ 1=100000 2=67000 end)" '^EOPNOTSUPP: .*unknown'
describe 'like = "zen3";'
refused "it cannot be like another vendor's CPU" 1 "another vendor" "${start[@]}" $$
check_eq "no register is written" "$(pmu_stat msr_writes)" 0

describe 'like = "skx";'
hold load 10000
slow "$pid" 300
check_programming "like a known CPU, it gets that one's registers" 1 unified
describe 'l3_stalls = "0x065306a3";'
refused "the description stays while it is in use" 1 'cannot change' "${start[@]}" $$
check_counting like "$four" direct

hold load 10000
slow "$pid" 300
check_eq "a raw code gets pmemu's own privilege and interrupt bits" \
	"$(programming 1)" '0x64306a3 / 0x220 0x60000000f'
check_counting "a raw code" l3_stalls direct

describe ''
refused "an empty description makes it unknown again" 125 'CPU is unknown' \
	pmemuctl run --latency 300ns -- echo ran

finish
