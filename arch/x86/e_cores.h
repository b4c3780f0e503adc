/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Intel's Atom cores and E-cores, for cpus.c. From Intel's perfmon files for the
 * CPUs that have them.
 */
#ifndef PMEMU_ARCH_X86_E_CORES_H
#define PMEMU_ARCH_X86_E_CORES_H

#include "arch/x86/cores.h"

/* clang-format off */
/* L2 is its last cache. */
static const struct pmemu_core bonnell = {
	SIGNAL(L3_MISSES) = EVENT("MEM_LOAD_RETIRED.L2_MISS", 0xcb, 0x02, 0, 0x03),
};

/* None has an event for modified lines, nor one for memory's that sees the L2 prefetchers. */
#define E_CORE \
	.offcore_config = { 0x01b7, 0x02b7 }, \
	.stalls_overlap = true, \
	.has_tsc_event = true, \
	SIGNAL(STORE_STALLS) = EVENT("MEM_SCHEDULER_BLOCK.ST_BUF", 0x04, 0x01, 0, ANY), \
	SIGNAL(READ_LINES) = LLC_MISSES, \
	SIGNAL(FILLS) = LLC_MISSES, \
	SIGNAL(STORES) = EVENT("MEM_UOPS_RETIRED.ALL_STORES", 0xd0, 0x82, 0, ANY)

/* An E-core may count it on any counter. */
#define E_CORE_OFFCORE(text, value) EVENT(text, 0xb7, 0x01, 0, ANY, .offcore = value)

static const struct pmemu_core gracemont = {
	E_CORE,
	SIGNAL(L3_STALLS) = EVENT("MEM_BOUND_STALLS.LOAD_DRAM_HIT", 0x34, 0x04, 0, ANY),
	SIGNAL(L2_STALLS) = EVENT("MEM_BOUND_STALLS.LOAD_L2_MISS", 0x34, 0x06, 0, ANY),
	SIGNAL(L1_STALLS) = EVENT("MEM_BOUND_STALLS.LOAD", 0x34, 0x07, 0, ANY),
	SIGNAL(L3_HITS) = EVENT("MEM_LOAD_UOPS_RETIRED.L3_HIT", 0xd1, 0x04, 0, ANY),
	SIGNAL(L3_MISSES) = EVENT("MEM_LOAD_UOPS_RETIRED.DRAM_HIT", 0xd1, 0x80, 0, ANY),
};

#define CRESTMONT_CACHE_STALLS \
	SIGNAL(L2_STALLS) = EVENT("MEM_BOUND_STALLS_LOAD.L2_MISS", 0x34, 0x7e, 0, ANY), \
	SIGNAL(L1_STALLS) = EVENT("MEM_BOUND_STALLS_LOAD.ALL", 0x34, 0x7f, 0, ANY)

#define CRESTMONT_L3_HITS \
	SIGNAL(L3_HITS) = EVENT("MEM_LOAD_UOPS_RETIRED.L3_HIT", 0xd1, 0x1c, 0, ANY)

/*
 * LLC_MISS would add the waits for another module's cache. Arrow Lake's Skymont,
 * and Arrow Lake-H's low-power Crestmont, have the same encodings.
 */
static const struct pmemu_core crestmont = {
	E_CORE,
	CRESTMONT_CACHE_STALLS,
	CRESTMONT_L3_HITS,
	SIGNAL(L3_STALLS) = EVENT("MEM_BOUND_STALLS_LOAD.LLC_MISS_LOCALMEM", 0x34, 0x50, 0, ANY),
	SIGNAL(L3_MISSES) = EVENT("MEM_LOAD_UOPS_MISC_RETIRED.LOCAL_DRAM", 0xd4, 0x02, 0, ANY),
};

/* L2 is its last cache, and its stalls include hits in the memory-side cache. */
static const struct pmemu_core skymont_without_l3 = {
	E_CORE,
	CRESTMONT_CACHE_STALLS,
	SIGNAL(L3_STALLS) = EVENT("MEM_BOUND_STALLS_LOAD.LLC_MISS", 0x34, 0x78, 0, ANY),
	SIGNAL(L3_MISSES) = EVENT("MEM_LOAD_UOPS_LLC_MISS_RETIRED.LOCAL_DRAM", 0xd3, 0x01, 0, ANY),
};

static const struct pmemu_core darkmont = {
	E_CORE,
	CRESTMONT_CACHE_STALLS,
	CRESTMONT_L3_HITS,
	SIGNAL(L3_STALLS) = EVENT("MEM_BOUND_STALLS_LOAD.LLC_MISS_LOCALMEM", 0x34, 0x10, 0, ANY),
	SIGNAL(L3_MISSES) = EVENT("MEM_LOAD_UOPS_L3_MISS_RETIRED.LOCAL_DRAM", 0xd3, 0x01, 0, ANY),
};

/*
 * The fills are of loads and stores. Far ones have any supplier of an L3 miss but
 * LOCAL_DRAM.
 */
#define CRESTMONT_SERVER \
	E_CORE, \
	CRESTMONT_L3_HITS, \
	SIGNAL(L3_MISSES) = EVENT("MEM_LOAD_UOPS_L3_MISS_RETIRED.LOCAL_DRAM+" \
				  "MEM_LOAD_UOPS_L3_MISS_RETIRED.REMOTE_DRAM_OR_NOFWD", \
				  0xd3, 0x03, 0, ANY), \
	SIGNAL(REMOTE_LOADS) = EVENT("MEM_LOAD_UOPS_L3_MISS_RETIRED.REMOTE_DRAM_OR_NOFWD", \
				     0xd3, 0x02, 0, ANY), \
	SIGNAL(FAR_FILLS) = E_CORE_OFFCORE("OFFCORE.FAR_FILLS", 0x73bc00003), \
	SIGNAL(REMOTE_FILLS) = E_CORE_OFFCORE("OFFCORE.REMOTE_FILLS", 0x730000003)

static const struct pmemu_core crestmont_server = {
	CRESTMONT_SERVER,
	CRESTMONT_CACHE_STALLS,
	SIGNAL(L3_STALLS) = EVENT("MEM_BOUND_STALLS_LOAD.LLC_MISS-"
				  "MEM_BOUND_STALLS_LOAD.LLC_MISS_OTHERMOD", 0x34, 0x70, 0, ANY),
};

/*
 * Its own file has only the stalls on local memory, 34/10. LLC_MISS is from
 * Panther Lake's file for the same core.
 */
static const struct pmemu_core darkmont_server = {
	CRESTMONT_SERVER,
	SIGNAL(L3_STALLS) = EVENT("MEM_BOUND_STALLS_LOAD.LLC_MISS-"
				  "MEM_BOUND_STALLS_LOAD.LLC_MISS_OTHERMOD", 0x34, 0x30, 0, ANY),
};
/* clang-format on */

#endif
