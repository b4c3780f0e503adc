// SPDX-License-Identifier: GPL-2.0
/* From Intel's perfmon files for skylake, skylakex and cascadelakex. */
#include "arch/x86/p_cores.h"

/* clang-format off */
#define SKYLAKE_EVENTS \
	SKYLAKE_ACCESSES, \
	[PMEMU_SIGNAL_L3_STALLS] = { \
		EVENT("CYCLE_ACTIVITY.STALLS_L3_MISS", \
		      0xa3, 0x06, 6, ANY), \
	}, \
	[PMEMU_SIGNAL_L2_STALLS] = { \
		EVENT("CYCLE_ACTIVITY.STALLS_L2_MISS", \
		      0xa3, 0x05, 5, ANY), \
	}, \
	[PMEMU_SIGNAL_L1_STALLS] = { \
		EVENT("CYCLE_ACTIVITY.STALLS_L1D_MISS", \
		      0xa3, 0x0c, 12, ANY), \
	}, \
	[PMEMU_SIGNAL_STORE_STALLS] = { \
		EVENT("EXE_ACTIVITY.BOUND_ON_STORES", \
		      0xa6, 0x40, 0, ANY), \
	}, \
	[PMEMU_SIGNAL_READ_LINES] = { LLC_MISSES }, \
	[PMEMU_SIGNAL_DIRTY_LINES] = { \
		EVENT("L2_TRANS.L2_WB", 0xf0, 0x40, 0, ANY), \
	}
/* clang-format on */

static const struct pmemu_core client = {
	.offcore_config = OFFCORE_B7_BB,
	.events = {
		SKYLAKE_EVENTS,
	},
};

/*
 * The fills are of demand requests and of prefetches into L1 and L2. Intel names
 * a supplier only for the socket's own persistent memory.
 */
static const struct pmemu_core server = {
	.offcore_config = OFFCORE_B7_BB,
	.events = {
		SKYLAKE_EVENTS,
		SKYLAKE_REMOTE_LOADS,
		[PMEMU_SIGNAL_REMOTE_LINES] = {
			OFFCORE("OFFCORE_RESPONSE.ALL_DATA_RD.L3_MISS_REMOTE_DRAM.SNOOP_MISS_OR_NO_FWD+"
				"OFFCORE_RESPONSE.ALL_RFO.L3_MISS_REMOTE_DRAM.SNOOP_MISS_OR_NO_FWD",
				0xb7, 0x63b8005b3),
		},
		[PMEMU_SIGNAL_FAR_FILLS] = {
			OFFCORE("OFFCORE.FAR_FILLS", 0xb7, 0x7bbc00437),
		},
		[PMEMU_SIGNAL_REMOTE_FILLS] = {
			OFFCORE("OFFCORE.REMOTE_FILLS", 0xb7, 0x7bb800437),
		},
		[PMEMU_SIGNAL_EXPANDER_FILLS] = {
			OFFCORE("OFFCORE.EXPANDER_FILLS", 0xb7, 0x780400437),
		},
	},
};

const struct pmemu_cpu pmemu_skylake = {
	INTEL_CPU("skl", "Skylake to Comet Lake"),
	.models = { MODEL(0x4e),
		    MODEL(0x5e),
		    MODEL(0x8e),
		    MODEL(0x9e),
		    { 0xa5, 0xa6 } },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &client },
};

const struct pmemu_cpu pmemu_skylake_server = {
	INTEL_CPU("skx", "Skylake-SP and Cascade Lake"),
	.models = { MODEL(0x55) },
	.default_model = PMEMU_MODEL_FULL,
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &server },
};
