// SPDX-License-Identifier: GPL-2.0
/* From Intel's perfmon files for sierraforest and clearwaterforest. */
#include "arch/x86/e_cores.h"

/* clang-format off */
/*
 * The fills are of loads and stores. Far ones have any supplier of an L3 miss but
 * LOCAL_DRAM.
 */
#define SIERRA_FOREST_EVENTS \
	E_CORE_EVENTS, \
	CRESTMONT_L3_HITS, \
	[PMEMU_SIGNAL_L3_MISSES] = { \
		EVENT("MEM_LOAD_UOPS_L3_MISS_RETIRED.LOCAL_DRAM+" \
		      "MEM_LOAD_UOPS_L3_MISS_RETIRED.REMOTE_DRAM_OR_NOFWD", \
		      0xd3, 0x03, 0, ANY), \
	}, \
	[PMEMU_SIGNAL_REMOTE_LOADS] = { \
		EVENT("MEM_LOAD_UOPS_L3_MISS_RETIRED.REMOTE_DRAM_OR_NOFWD", \
		      0xd3, 0x02, 0, ANY), \
	}, \
	[PMEMU_SIGNAL_FAR_FILLS] = { \
		E_CORE_OFFCORE("OFFCORE.FAR_FILLS", 0x73bc00003), \
	}, \
	[PMEMU_SIGNAL_REMOTE_FILLS] = { \
		E_CORE_OFFCORE("OFFCORE.REMOTE_FILLS", 0x730000003), \
	}
/* clang-format on */

static const struct pmemu_core crestmont = {
	E_CORE_TRAITS,
	.events = {
		SIERRA_FOREST_EVENTS,
		CRESTMONT_CACHE_STALLS,
		[PMEMU_SIGNAL_L3_STALLS] = {
			EVENT("MEM_BOUND_STALLS_LOAD.LLC_MISS-"
			      "MEM_BOUND_STALLS_LOAD.LLC_MISS_OTHERMOD",
			      0x34, 0x70, 0, ANY),
		},
	},
};

/*
 * Its own file has only the stalls on local memory, 34/10. LLC_MISS is from
 * Panther Lake's file for the same core.
 */
static const struct pmemu_core darkmont = {
	E_CORE_TRAITS,
	.events = {
		SIERRA_FOREST_EVENTS,
		[PMEMU_SIGNAL_L3_STALLS] = {
			EVENT("MEM_BOUND_STALLS_LOAD.LLC_MISS-"
			      "MEM_BOUND_STALLS_LOAD.LLC_MISS_OTHERMOD",
			      0x34, 0x30, 0, ANY),
		},
	},
};

const struct pmemu_cpu pmemu_sierra_forest = {
	INTEL_CPU("srf", "Sierra Forest"),
	.models = { MODEL(0xaf) },
	.core = { &crestmont },
};

const struct pmemu_cpu pmemu_clearwater_forest = {
	INTEL_CPU("cwf", "Clearwater Forest"),
	.models = { MODEL(0xdd) },
	.core = { &darkmont },
};
