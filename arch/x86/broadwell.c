// SPDX-License-Identifier: GPL-2.0
/* From Intel's perfmon files broadwell_core.json and broadwellx_core.json. */
#include "arch/x86/p_cores.h"

/* clang-format off */
#define BROADWELL_EVENTS \
	IVY_BRIDGE_EVENTS, \
	[PMEMU_SIGNAL_L3_HITS] = { \
		EVENT("MEM_LOAD_UOPS_RETIRED.L3_HIT", \
		      0xd1, 0x04, 0, FIRST_FOUR), \
	}, \
	[PMEMU_SIGNAL_L3_MISSES] = { \
		EVENT("MEM_LOAD_UOPS_RETIRED.L3_MISS", \
		      0xd1, 0x20, 0, FIRST_FOUR), \
	}, \
	[PMEMU_SIGNAL_READ_LINES] = { \
		OFFCORE("OFFCORE_RESPONSE.ALL_READS.LLC_MISS.ANY_RESPONSE", \
			0xb7, 0x3fbfc007f7), \
		.otherwise = ANOTHER(LLC_MISSES), \
	}
/* clang-format on */

static const struct pmemu_core client = {
	.offcore_config = OFFCORE_B7_BB,
	.stalls_overlap = true,
	.events = {
		BROADWELL_EVENTS,
	},
};

static const struct pmemu_core server = {
	.offcore_config = OFFCORE_B7_BB,
	.stalls_overlap = true,
	.events = {
		BROADWELL_EVENTS,
		[PMEMU_SIGNAL_REMOTE_LOADS] = {
			EVENT("MEM_LOAD_UOPS_L3_MISS_RETIRED.REMOTE_DRAM",
			      0xd3, 0x04, 0, FIRST_FOUR),
		},
		[PMEMU_SIGNAL_REMOTE_LINES] = {
			OFFCORE("OFFCORE_RESPONSE.ALL_READS.LLC_MISS.REMOTE_DRAM",
				0xb7, 0x63bc007f7),
		},
		[PMEMU_SIGNAL_FAR_FILLS] = {
			OFFCORE("OFFCORE.FAR_FILLS", 0xb7, 0x63bc00007),
		},
	},
};

const struct pmemu_cpu pmemu_broadwell = {
	INTEL_CPU("bdw", "Broadwell and Broadwell-DE"),
	.models = { MODEL(0x3d), MODEL(0x47), MODEL(0x56) },
	.core = { &client },
};

const struct pmemu_cpu pmemu_broadwell_server = {
	INTEL_CPU("bdx", "Broadwell-EP"),
	.models = { MODEL(0x4f) },
	.core = { &server },
};
