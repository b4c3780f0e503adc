/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events that several generations of Intel's E-cores share. None has an event for
 * modified lines, nor one for memory's lines that sees the L2 prefetchers.
 */
#ifndef PMEMU_CPUS_E_CORE_H
#define PMEMU_CPUS_E_CORE_H

#include "arch/x86/cores.h"

/* clang-format off */
#define E_CORE_TRAITS \
	.offcore_config = OFFCORE_B7_TWO_MASKS, \
	.stalls_overlap = true, \
	.has_tsc_event = true

#define E_CORE_EVENTS \
	[PMEMU_SIGNAL_STORE_STALLS] = { \
		EVENT("MEM_SCHEDULER_BLOCK.ST_BUF", 0x04, 0x01, 0, ANY), \
	}, \
	[PMEMU_SIGNAL_READ_LINES] = { LLC_MISSES }, \
	[PMEMU_SIGNAL_FILLS] = { LLC_MISSES }, \
	[PMEMU_SIGNAL_STORES] = { \
		EVENT("MEM_UOPS_RETIRED.ALL_STORES", \
		      0xd0, 0x82, 0, ANY), \
	}

#define CRESTMONT_CACHE_STALLS \
	[PMEMU_SIGNAL_L2_STALLS] = { \
		EVENT("MEM_BOUND_STALLS_LOAD.L2_MISS", \
		      0x34, 0x7e, 0, ANY), \
	}, \
	[PMEMU_SIGNAL_L1_STALLS] = { \
		EVENT("MEM_BOUND_STALLS_LOAD.ALL", 0x34, 0x7f, 0, ANY), \
	}

#define CRESTMONT_L3_HITS \
	[PMEMU_SIGNAL_L3_HITS] = { \
		EVENT("MEM_LOAD_UOPS_RETIRED.L3_HIT", \
		      0xd1, 0x1c, 0, ANY), \
	}

/* LLC_MISS would add the waits for another module's cache. */
#define CRESTMONT_CLIENT_EVENTS \
	E_CORE_EVENTS, \
	CRESTMONT_CACHE_STALLS, \
	CRESTMONT_L3_HITS, \
	[PMEMU_SIGNAL_L3_STALLS] = { \
		EVENT("MEM_BOUND_STALLS_LOAD.LLC_MISS_LOCALMEM", \
		      0x34, 0x50, 0, ANY), \
	}, \
	[PMEMU_SIGNAL_L3_MISSES] = { \
		EVENT("MEM_LOAD_UOPS_MISC_RETIRED.LOCAL_DRAM", \
		      0xd4, 0x02, 0, ANY), \
	}
/* clang-format on */

#endif
