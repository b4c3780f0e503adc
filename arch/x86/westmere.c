// SPDX-License-Identifier: GPL-2.0
/* From Intel's perfmon file WestmereEX_core.json. No event counts load stalls. */
#include "arch/x86/cores.h"

#define L3_MISSES EVENT("MEM_LOAD_RETIRED.LLC_MISS", 0xcb, 0x10, 0, FIRST_FOUR)
#define REMOTE_LOADS \
	EVENT("MEM_UNCORE_RETIRED.REMOTE_DRAM", 0x0f, 0x20, 0, FIRST_FOUR)

static const struct pmemu_core westmere = {
	.stalls_overlap = true,
	.events = {
		[PMEMU_SIGNAL_STORE_STALLS] = {
			EVENT("RESOURCE_STALLS.STORE",
			      0xa2, 0x08, 0, FIRST_FOUR),
		},
		[PMEMU_SIGNAL_L3_HITS] = {
			EVENT("MEM_LOAD_RETIRED.LLC_UNSHARED_HIT",
			      0xcb, 0x04, 0, FIRST_FOUR),
		},
		[PMEMU_SIGNAL_L3_MISSES] = { L3_MISSES },
		[PMEMU_SIGNAL_REMOTE_LOADS] = { REMOTE_LOADS },
		[PMEMU_SIGNAL_READ_LINES] = {
			EVENT("LONGEST_LAT_CACHE.MISS",
			      0x2e, 0x41, 0, FIRST_FOUR),
		},
		[PMEMU_SIGNAL_DIRTY_LINES] = {
			EVENT("L2_TRANSACTIONS.WB", 0xf0, 0x40, 0, FIRST_FOUR),
		},
		[PMEMU_SIGNAL_FILLS] = { L3_MISSES },
		[PMEMU_SIGNAL_FAR_FILLS] = { REMOTE_LOADS },
	},
};

const struct pmemu_cpu pmemu_westmere_ex = {
	INTEL_CPU("wsm-ex", "Westmere-EX"),
	.models = { MODEL(0x2f) },
	.core = { &westmere },
};
