// SPDX-License-Identifier: GPL-2.0
/* From Intel's perfmon files for arrowlake, lunarlake and pantherlake. */
#include "arch/x86/e_cores.h"
#include "arch/x86/p_cores.h"

/*
 * Each stalled cycle counts at one level only, so the outer levels are added.
 * Panther Lake's Cougar Cove has the same encodings.
 */
static const struct pmemu_core lion_cove = {
	.offcore_config = OFFCORE_2A_2B,
	.has_tsc_event = true,
	.events = {
		SKYLAKE_ACCESSES,
		[PMEMU_SIGNAL_L3_STALLS] = {
			EVENT("MEMORY_STALLS.MEM", 0x46, 0x08, 0, ANY),
		},
		[PMEMU_SIGNAL_L2_STALLS] = {
			EVENT("MEMORY_STALLS.L3+"
			      "MEMORY_STALLS.MEM",
			      0x46, 0x0c, 0, ANY),
		},
		[PMEMU_SIGNAL_L1_STALLS] = {
			EVENT("MEMORY_STALLS.L2+"
			      "MEMORY_STALLS.L3+"
			      "MEMORY_STALLS.MEM",
			      0x46, 0x0e, 0, ANY),
		},
		[PMEMU_SIGNAL_STORE_STALLS] = {
			EVENT("EXE_ACTIVITY.BOUND_ON_STORES",
			      0xa6, 0x40, 2, ANY),
		},
		[PMEMU_SIGNAL_READ_LINES] = { LLC_MISSES },
	},
};

/* Arrow Lake-H's low-power Crestmont cores have the same encodings. */
static const struct pmemu_core skymont = {
	E_CORE_TRAITS,
	.events = {
		CRESTMONT_CLIENT_EVENTS,
	},
};

/* L2 is its last cache, and its stalls include hits in the memory-side cache. */
static const struct pmemu_core skymont_without_l3 = {
	E_CORE_TRAITS,
	.events = {
		E_CORE_EVENTS,
		CRESTMONT_CACHE_STALLS,
		[PMEMU_SIGNAL_L3_STALLS] = {
			EVENT("MEM_BOUND_STALLS_LOAD.LLC_MISS",
			      0x34, 0x78, 0, ANY),
		},
		[PMEMU_SIGNAL_L3_MISSES] = {
			EVENT("MEM_LOAD_UOPS_LLC_MISS_RETIRED.LOCAL_DRAM",
			      0xd3, 0x01, 0, ANY),
		},
	},
};

static const struct pmemu_core darkmont = {
	E_CORE_TRAITS,
	.events = {
		E_CORE_EVENTS,
		CRESTMONT_CACHE_STALLS,
		CRESTMONT_L3_HITS,
		[PMEMU_SIGNAL_L3_STALLS] = {
			EVENT("MEM_BOUND_STALLS_LOAD.LLC_MISS_LOCALMEM",
			      0x34, 0x10, 0, ANY),
		},
		[PMEMU_SIGNAL_L3_MISSES] = {
			EVENT("MEM_LOAD_UOPS_L3_MISS_RETIRED.LOCAL_DRAM",
			      0xd3, 0x01, 0, ANY),
		},
	},
};

const struct pmemu_cpu pmemu_arrow_lake = {
	INTEL_CPU("arl", "Arrow Lake"),
	.models = { { 0xc5, 0xc6 } },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &lion_cove, &skymont },
};

const struct pmemu_cpu pmemu_lunar_lake = {
	INTEL_CPU("lnl", "Lunar Lake"),
	.models = { MODEL(0xbd) },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &lion_cove, &skymont_without_l3 },
};

const struct pmemu_cpu pmemu_panther_lake = {
	INTEL_CPU("ptl", "Panther Lake"),
	.models = { MODEL(0xcc), MODEL(0xd5), MODEL(0xe5) },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &lion_cove, &darkmont },
};
