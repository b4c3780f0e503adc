// SPDX-License-Identifier: GPL-2.0
/* From Intel's perfmon files for icelake, icelakex, tigerlake and rocketlake. */
#include "arch/x86/p_cores.h"

/* clang-format off */
#define SUNNY_COVE_EVENTS \
	SKYLAKE_ACCESSES, \
	[PMEMU_SIGNAL_L3_STALLS] = { \
		EVENT("CYCLE_ACTIVITY.STALLS_L3_MISS", \
		      0xa3, 0x06, 6, FIRST_FOUR), \
	}, \
	[PMEMU_SIGNAL_L2_STALLS] = { \
		EVENT("CYCLE_ACTIVITY.STALLS_L2_MISS", \
		      0xa3, 0x05, 5, FIRST_FOUR), \
	}, \
	[PMEMU_SIGNAL_L1_STALLS] = { \
		EVENT("CYCLE_ACTIVITY.STALLS_L1D_MISS", \
		      0xa3, 0x0c, 12, FIRST_FOUR), \
	}, \
	[PMEMU_SIGNAL_STORE_STALLS] = { \
		EVENT("EXE_ACTIVITY.BOUND_ON_STORES", \
		      0xa6, 0x40, 2, ANY), \
	}, \
	[PMEMU_SIGNAL_DIRTY_LINES] = { \
		EVENT("L2_TRANS.L2_WB", 0xf0, 0x40, 0, FIRST_FOUR), \
	}
/* clang-format on */

/* The lines read are the L3 misses of demand requests and of every prefetcher. */
static const struct pmemu_core client = {
	.offcore_config = OFFCORE_B7_BB,
	.events = {
		SUNNY_COVE_EVENTS,
		[PMEMU_SIGNAL_READ_LINES] = {
			OFFCORE("OFFCORE.READ_LINES", 0xb7, 0x3fffc027b7),
			.otherwise = ANOTHER(LLC_MISSES),
		},
	},
};

/* Intel lists no offcore response for its L3 misses. */
static const struct pmemu_core willow_cove = {
	.offcore_config = OFFCORE_B7_BB,
	.events = {
		SUNNY_COVE_EVENTS,
		[PMEMU_SIGNAL_READ_LINES] = { LLC_MISSES },
	},
};

/*
 * One prefetcher fills L3 alone, and only an offcore event sees its lines. Far
 * fills are READS_TO_CORE from any supplier of an L3 miss but LOCAL_DRAM.
 */
static const struct pmemu_core server = {
	.offcore_config = OFFCORE_B7_BB,
	.events = {
		SUNNY_COVE_EVENTS,
		SKYLAKE_REMOTE_LOADS,
		[PMEMU_SIGNAL_READ_LINES] = {
			OFFCORE("OCR.READS_TO_CORE.L3_MISS+"
				"OCR.HWPF_L3.L3_MISS",
				0xb7, 0x3fbfc027f7),
			.otherwise = ANOTHER(LLC_MISSES),
		},
		[PMEMU_SIGNAL_REMOTE_LINES] = {
			OFFCORE("OCR.READS_TO_CORE.REMOTE_MEMORY+"
				"OCR.HWPF_L3.REMOTE",
				0xb7, 0x7b18027f7),
		},
		[PMEMU_SIGNAL_FAR_FILLS] = {
			OFFCORE("OFFCORE.FAR_FILLS", 0xb7, 0x73bc00477),
		},
		[PMEMU_SIGNAL_REMOTE_FILLS] = {
			OFFCORE("OCR.READS_TO_CORE.REMOTE_DRAM+"
				"OCR.READS_TO_CORE.REMOTE_PMM",
				0xb7, 0x733000477),
		},
		[PMEMU_SIGNAL_EXPANDER_FILLS] = {
			OFFCORE("OCR.READS_TO_CORE.LOCAL_SOCKET_PMM+"
				"OCR.READS_TO_CORE.REMOTE_PMM",
				0xb7, 0x703c00477),
		},
	},
};

const struct pmemu_cpu pmemu_ice_lake = {
	INTEL_CPU("icl", "Ice Lake"),
	.models = { { 0x7d, 0x7e } },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &client },
};

const struct pmemu_cpu pmemu_ice_lake_server = {
	INTEL_CPU("icx", "Ice Lake-SP"),
	.models = { MODEL(0x6a), MODEL(0x6c) },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &server },
};

const struct pmemu_cpu pmemu_tiger_lake = {
	INTEL_CPU("tgl", "Tiger Lake"),
	.models = { { 0x8c, 0x8d } },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &willow_cove },
};

const struct pmemu_cpu pmemu_rocket_lake = {
	INTEL_CPU("rkl", "Rocket Lake"),
	.models = { MODEL(0xa7) },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &client },
};
