#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu ivb
# kernels: 6.1
# when: full
#
# Ivy Bridge-EP weights its L2-miss stalls, and with SMT on leaves D0 to D3 alone.

# shellcheck source=tests/lab/lib/core.bash
. tests/lab/lib/core.bash
# shellcheck source=tests/lab/lib/encodings.bash
. tests/lab/lib/encodings.bash

calibrated=(--dram-latency 100ns --stall-per-miss 93ns)
check_cpu weighted \
	'0x4301b7 0x4301bb 0x4308a2 0x54305a3 / 0x3f803c0001 0x3fffc20001 0x220 0x60000000f' \
	' 0x43412e '

finish
