// SPDX-License-Identifier: GPL-2.0
/* From Intel's perfmon files for alderlake, which are Raptor Lake's too. */
#include "arch/x86/e_cores.h"
#include "arch/x86/p_cores.h"

static const struct pmemu_core golden_cove = {
	.offcore_config = OFFCORE_2A_2B,
	.has_tsc_event = true,
	.events = {
		GOLDEN_COVE_EVENTS,
		[PMEMU_SIGNAL_READ_LINES] = { LLC_MISSES },
	},
};

static const struct pmemu_core gracemont = {
	E_CORE_TRAITS,
	.events = {
		E_CORE_EVENTS,
		[PMEMU_SIGNAL_L3_STALLS] = {
			EVENT("MEM_BOUND_STALLS.LOAD_DRAM_HIT",
			      0x34, 0x04, 0, ANY),
		},
		[PMEMU_SIGNAL_L2_STALLS] = {
			EVENT("MEM_BOUND_STALLS.LOAD_L2_MISS",
			      0x34, 0x06, 0, ANY),
		},
		[PMEMU_SIGNAL_L1_STALLS] = {
			EVENT("MEM_BOUND_STALLS.LOAD", 0x34, 0x07, 0, ANY),
		},
		[PMEMU_SIGNAL_L3_HITS] = {
			EVENT("MEM_LOAD_UOPS_RETIRED.L3_HIT",
			      0xd1, 0x04, 0, ANY),
		},
		[PMEMU_SIGNAL_L3_MISSES] = {
			EVENT("MEM_LOAD_UOPS_RETIRED.DRAM_HIT",
			      0xd1, 0x80, 0, ANY),
		},
	},
};

const struct pmemu_cpu pmemu_alder_lake = {
	INTEL_CPU("adl", "Alder Lake"),
	.models = { MODEL(0x97), MODEL(0x9a) },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &golden_cove, &gracemont },
};

const struct pmemu_cpu pmemu_alder_lake_n = {
	INTEL_CPU("adl-n", "Alder Lake-N"),
	.models = { MODEL(0xbe) },
	.core = { &gracemont },
};

const struct pmemu_cpu pmemu_raptor_lake = {
	INTEL_CPU("rpl", "Raptor Lake"),
	.models = { MODEL(0xb7), MODEL(0xba), MODEL(0xbf) },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &golden_cove, &gracemont },
};
