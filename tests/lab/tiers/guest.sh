#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine cloud --nodes 2 --no-spin --speed 1
#
# Where there are no samples, the refusal says what does work.

. tests/lab/lib/core.bash

run=(pmemuctl run "${calibrated[@]}" --latency 500ns)
for option in --slow-path=/dev/shm --slow-node=0,1 --slow-pmalloc --profile; do
	refused "$option is refused in a guest" 125 '--slow-fraction' "${run[@]}" "$option" -- true
done
check "which leaves no counter in use" sh -c "echo 1 >$silicon/hold"

finish
