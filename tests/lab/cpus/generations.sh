#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu ivb
# lab: --cpu hsx --smt
# lab: --cpu icx
# lab: --cpu spr
# lab: --cpu gnr
# lab: --cpu zen3
# lab: --cpu zen5
# when: full
#
# Each generation's events, in its registers and on both back ends.

. tests/lab/lib/core.bash
. tests/lab/lib/encodings.bash

by_l2_stalls='store_stalls, l2_stalls, l3_misses, read_lines'
with_hidden="$four, l3_miss_cycles, instructions"

case $PMEMU_LAB_CPU in
ivb)
	# Ivy Bridge-EP has only L2-miss stalls, and with SMT on leaves D0 to D3 alone.
	calibrated=(--dram-latency 100ns --stall-per-miss 93ns)
	check_cpu "$by_l2_stalls" \
		'0x4301b7 0x4308a2 0x43412e 0x54305a3 / 0x3fffc20001 0x220 0x60000000f' \
		' 0x43412e '
	;;
hsx)
	# Haswell-EP, with two threads of one core that D0 to D3 would corrupt.
	calibrated=(--dram-latency 100ns --stall-per-miss 93ns)
	check_cpu "$by_l2_stalls" \
		'0x4301b7 0x4308a2 0x43412e 0x54305a3 / 0x3fbfc00001 0x220 0x60000000f' \
		' 0x43412e '
	;;
icx)
	# Ice Lake-SP: store stalls take a counter mask, and traffic an offcore event.
	check_cpu "$with_hidden" \
		'0x4301b7 0x1431060 0x24340a6 0x64306a3 0xc430ca3 / 0x3fbfc027f7 0x222 0x7000000ff' \
		'^0x4301b7 .* / 0x3fbfc027f7 '
	;;
spr)
	# Sapphire Rapids has other codes for stalls and for offcore events.
	check_cpu "$with_hidden" \
		'0x43012a 0x1431020 0x24340a6 0x3430347 0x9430947 / 0x3fbfc067f7 0x222 0x7000000ff' \
		'^0x43012a .* / 0x3fbfc067f7 '
	;;
gnr)
	check_cpu "$with_hidden" \
		'0x43012a 0x1431020 0x24340a6 0x3430347 0x9430947 / 0x3f3fc04477 0x222 0x7000000ff' \
		'^0x43012a .* / 0x3f3fc04477 '
	;;
zen3)
	# Zen 3 counts misses, in other registers, and has no counter of reference cycles.
	check_cpu 'l3_misses, prefetches, l3_miss_cycles' '0x410076 0x43016d 0x434843 0x43ff72 / ' \
		'^0x410076 0x43016d 0x431f72 0x434843 0x434844 /'
	;;
zen5)
	# From Zen 4 on, the stalls of loads and of stores tell how the misses overlap.
	check_cpu 'l3_misses, memory_stalls, prefetches' '0x410076 0x4304ae 0x43a2d6 0x43c843 0x43ff72 / ' \
		'^0x410076 0x4304ae 0x431f72 0x43a2d6 0x43c843 0x43c844 /'
	;;
esac

finish
