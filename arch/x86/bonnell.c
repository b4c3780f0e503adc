// SPDX-License-Identifier: GPL-2.0
/* From Intel's perfmon file bonnell_core.json. */
#include "arch/x86/cores.h"

/* L2 is its last cache. */
static const struct pmemu_core bonnell = {
	.events = {
		[PMEMU_SIGNAL_L3_MISSES] = {
			EVENT("MEM_LOAD_RETIRED.L2_MISS", 0xcb, 0x02, 0, 0x03),
		},
	},
};

const struct pmemu_cpu pmemu_bonnell = {
	INTEL_CPU("bnl", "Bonnell"),
	.models = { MODEL(0x1c), { 0x26, 0x27 }, { 0x35, 0x36 } },
	.obstacle =
		"Bonnell has no L3 cache and no event for time stalled on memory, so it can count but not emulate; use pmemuctl stat, or another machine",
	.core = { &bonnell },
};
