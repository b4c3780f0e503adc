#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu zen3
# lab: --cpu zen4
# kernels: 6.12
#
# The same by AMD's IBS, without and with its filter for misses.

. tests/lab/lib/tiers.bash

# Without the filter, most samples are of other instructions.
[[ $PMEMU_LAB_CPU != zen3 ]] || steps=$((4 * steps))

sampled --slow-path $slow -- placed share $slow load $steps anonymous load $steps
check_share "loads from the file are slow, and no others" 100
sampled --slow-path $slow -- placed share $slow write store $steps
check_share "so are stores" 100
check_range "with no stalls to go by, the share is that of the samples" \
	"$(got slow_share_pct | cut -d. -f1)" 80 100

finish
