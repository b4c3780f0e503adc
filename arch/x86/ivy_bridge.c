// SPDX-License-Identifier: GPL-2.0
/* From Intel's perfmon files ivybridge_core.json and ivytown_core.json. */
#include "arch/x86/p_cores.h"

static const struct pmemu_core client = {
	.offcore_config = OFFCORE_B7_BB,
	.smt_erratum = true,
	.stalls_overlap = true,
	.events = {
		IVY_BRIDGE_EVENTS,
		[PMEMU_SIGNAL_L3_HITS] = {
			EVENT("MEM_LOAD_UOPS_RETIRED.LLC_HIT",
			      0xd1, 0x04, 0, FIRST_FOUR),
			.otherwise = ANOTHER(
				OFFCORE("OFFCORE_RESPONSE.DEMAND_DATA_RD.LLC_HIT.ANY_RESPONSE",
					0xb7, 0x3f803c0001)),
		},
		[PMEMU_SIGNAL_L3_MISSES] = {
			EVENT("MEM_LOAD_UOPS_RETIRED.LLC_MISS",
			      0xd1, 0x20, 0, FIRST_FOUR),
			.otherwise = ANOTHER(
				OFFCORE("OFFCORE_RESPONSE.DEMAND_DATA_RD.LLC_MISS.DRAM",
					0xb7, 0x300400001)),
		},
		[PMEMU_SIGNAL_READ_LINES] = { LLC_MISSES },
	},
};

static const struct pmemu_core server = {
	.offcore_config = OFFCORE_B7_BB,
	.smt_erratum = true,
	.stalls_overlap = true,
	.events = {
		IVY_BRIDGE_EVENTS,
		[PMEMU_SIGNAL_L3_HITS] = {
			EVENT("MEM_LOAD_UOPS_RETIRED.LLC_HIT",
			      0xd1, 0x04, 0, FIRST_FOUR),
			.otherwise = ANOTHER(
				OFFCORE("OFFCORE_RESPONSE.DEMAND_DATA_RD.LLC_HIT.ANY_RESPONSE",
					0xb7, 0x3f803c0001)),
		},
		[PMEMU_SIGNAL_L3_MISSES] = {
			EVENT("MEM_LOAD_UOPS_RETIRED.LLC_MISS",
			      0xd1, 0x20, 0, FIRST_FOUR),
			.otherwise = ANOTHER(
				OFFCORE("OFFCORE_RESPONSE.DEMAND_DATA_RD.LLC_MISS.ANY_RESPONSE",
					0xb7, 0x3fffc20001)),
		},
		[PMEMU_SIGNAL_REMOTE_LOADS] = {
			EVENT("MEM_LOAD_UOPS_LLC_MISS_RETIRED.REMOTE_DRAM",
			      0xd3, 0x0c, 0, FIRST_FOUR),
			.otherwise = ANOTHER(
				OFFCORE("OFFCORE_RESPONSE.DEMAND_DATA_RD.LLC_MISS.REMOTE_DRAM",
					0xb7, 0x67f800001)),
		},
		[PMEMU_SIGNAL_READ_LINES] = { LLC_MISSES },
		[PMEMU_SIGNAL_REMOTE_LINES] = {
			OFFCORE("OFFCORE_RESPONSE.ALL_READS.LLC_MISS.REMOTE_DRAM",
				0xb7, 0x67f8003f7),
		},
		[PMEMU_SIGNAL_FAR_FILLS] = {
			OFFCORE("OFFCORE.FAR_FILLS", 0xb7, 0x67f800007),
		},
	},
};

const struct pmemu_cpu pmemu_ivy_bridge = {
	INTEL_CPU("ivb", "Ivy Bridge"),
	.models = { MODEL(0x3a) },
	.core = { &client },
};

const struct pmemu_cpu pmemu_ivy_bridge_server = {
	INTEL_CPU("ivt", "Ivy Bridge-EP"),
	.models = { MODEL(0x3e) },
	.core = { &server },
};
