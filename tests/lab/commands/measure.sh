#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load --machine spr-snc-cxl
# when: full
#
# devices measure, with no module. `make bench-device` scores its figures.

. tests/lab/lib/core.bash

export PMEMU_CONFIG=/dev/null
measure=(taskset -c "0,1" pmemuctl devices measure --node 1 --name card)

must labctl device --latency 200ns --read-bandwidth 100GB/s
capture "${measure[@]}" --json
check_json "it has three mixes, each from idle to its peak" "${stdout:-$stderr}" \
	'[.curves[].points | length] == [11, 11, 11] and .curves[0].read_pct == 100 and .curves[2].read_pct > 50'
check_json "and the device has a latency and both ceilings" "${stdout:-$stderr}" \
	'.read_latency_ns > 0 and .read_bandwidth_bytes_per_s > 0 and .write_bandwidth_bytes_per_s > 0'
check_json "the chase is on the node's own cluster" "${stdout:-$stderr}" '.source | test("from CPU 1 ")'

taskset -c 1 workload forever &
check_exit "a CPU that another program uses is refused" 1 'other programs' "${measure[@]}"
kill $!

finish
