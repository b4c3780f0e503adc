#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The uncore sees a thread's first writes before any epoch has closed, and they must
# count all the same. Epochs of nearly the worker's period make it look at such a time.

. tests/lab/lib/device.bash

export PMEMU_CONFIG=$tmp/config
echo 'epoch = { min = "3ms"; max = "3ms"; };' >"$PMEMU_CONFIG"

# On the thread's own CPU, the worker never finds it running.
must echo 2 >/sys/devices/virtual/workqueue/cpumask

for turn in 1 2 3 4; do
	measure "--write-latency 110ns" dirty 150000
	check_near "every write-back is counted, turn $turn" "$(got written_lines)" "$(counted writebacks)" 3
	# The cache holds 4096 lines.
	measure "--write-latency 110ns" dirty 4200 syscalls 1 dirty 150000
	check_near "  and after a short epoch" "$(got written_lines)" "$(counted writebacks)" 3
done

finish
