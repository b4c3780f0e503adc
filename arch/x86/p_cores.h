/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events that several generations of Intel's big cores share. Each set is named
 * for the first core that had it.
 */
#ifndef PMEMU_CPUS_P_CORE_H
#define PMEMU_CPUS_P_CORE_H

#include "arch/x86/cores.h"

/* clang-format off */
/*
 * Up to Broadwell. Their LLC_MISSES is of demand requests, so their far fills
 * are too.
 */
#define SANDY_BRIDGE_EVENTS \
	[PMEMU_SIGNAL_STORE_STALLS] = { \
		EVENT("RESOURCE_STALLS.SB", 0xa2, 0x08, 0, ANY), \
	}, \
	[PMEMU_SIGNAL_L2_STALLS] = { \
		EVENT("CYCLE_ACTIVITY.STALLS_L2_PENDING", \
		      0xa3, 0x05, 5, FIRST_FOUR), \
	}, \
	[PMEMU_SIGNAL_DIRTY_LINES] = { \
		EVENT("L2_TRANS.L2_WB", 0xf0, 0x40, 0, ANY), \
	}, \
	[PMEMU_SIGNAL_FILLS] = { LLC_MISSES }

#define IVY_BRIDGE_EVENTS \
	SANDY_BRIDGE_EVENTS, \
	[PMEMU_SIGNAL_L1_STALLS] = { \
		EVENT("CYCLE_ACTIVITY.STALLS_L1D_PENDING", \
		      0xa3, 0x0c, 12, THIRD_ONLY), \
	}

#define SKYLAKE_ACCESSES \
	[PMEMU_SIGNAL_L3_HITS] = { \
		EVENT("MEM_LOAD_RETIRED.L3_HIT", \
		      0xd1, 0x04, 0, FIRST_FOUR), \
	}, \
	[PMEMU_SIGNAL_L3_MISSES] = { \
		EVENT("MEM_LOAD_RETIRED.L3_MISS", \
		      0xd1, 0x20, 0, FIRST_FOUR), \
	}, \
	[PMEMU_SIGNAL_FILLS] = { LLC_MISSES }, \
	[PMEMU_SIGNAL_STORES] = { \
		EVENT("MEM_INST_RETIRED.ALL_STORES", \
		      0xd0, 0x82, 0, FIRST_FOUR), \
	}

#define SKYLAKE_REMOTE_LOADS \
	[PMEMU_SIGNAL_REMOTE_LOADS] = { \
		EVENT("MEM_LOAD_L3_MISS_RETIRED.REMOTE_DRAM", \
		      0xd3, 0x02, 0, FIRST_FOUR), \
	}

#define GOLDEN_COVE_EVENTS \
	SKYLAKE_ACCESSES, \
	[PMEMU_SIGNAL_L3_STALLS] = { \
		EVENT("MEMORY_ACTIVITY.STALLS_L3_MISS", \
		      0x47, 0x09, 9, FIRST_FOUR), \
	}, \
	[PMEMU_SIGNAL_L2_STALLS] = { \
		EVENT("MEMORY_ACTIVITY.STALLS_L2_MISS", \
		      0x47, 0x05, 5, FIRST_FOUR), \
	}, \
	[PMEMU_SIGNAL_L1_STALLS] = { \
		EVENT("MEMORY_ACTIVITY.STALLS_L1D_MISS", \
		      0x47, 0x03, 3, FIRST_FOUR), \
	}, \
	[PMEMU_SIGNAL_STORE_STALLS] = { \
		EVENT("EXE_ACTIVITY.BOUND_ON_STORES", \
		      0xa6, 0x40, 2, ANY), \
	}, \
	[PMEMU_SIGNAL_DIRTY_LINES] = { \
		EVENT("L2_TRANS.L2_WB", 0x23, 0x40, 0, FIRST_FOUR), \
	}

/*
 * The fills are of READS_TO_CORE. Far ones have any supplier of an L3 miss but
 * LOCAL_DRAM, which is the core's own cluster; an expander is any but DRAM.
 */
#define SAPPHIRE_RAPIDS_EVENTS \
	GOLDEN_COVE_EVENTS, \
	SKYLAKE_REMOTE_LOADS, \
	[PMEMU_SIGNAL_FAR_FILLS] = { \
		OFFCORE("OFFCORE.FAR_FILLS", 0x2a, 0x73bc04477), \
	}, \
	[PMEMU_SIGNAL_REMOTE_FILLS] = { \
		OFFCORE("OCR.READS_TO_CORE.REMOTE_MEMORY", \
			0x2a, 0x733004477), \
	}, \
	[PMEMU_SIGNAL_EXPANDER_FILLS] = { \
		OFFCORE("OFFCORE.EXPANDER_FILLS", 0x2a, 0x703c04477), \
	}
/* clang-format on */

#endif
