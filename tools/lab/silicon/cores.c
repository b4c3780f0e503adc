// SPDX-License-Identifier: GPL-2.0
/*
 * From Intel's perfmon files and Linux's for AMD. These tables share nothing
 * with arch/ on purpose: a mistake in either shows as a counter that stays 0.
 */
#include "tools/lab/silicon/cores.h"

#define ANY 0xff
#define FIRST_FOUR 0x0f
#define THIRD 0x04

#define LOCAL_LOADS (LAB_LOADS & LAB_SOCKET_DRAM)
#define REMOTE_LOADS (LAB_LOADS & LAB_REMOTE_DRAM)
#define ANY_LOAD_STALLS (LAB_L1D_STALLS | LAB_L1D_HIT_STALLS)

/* Stores cannot leave the buffer before a load in front of them retires. */
#define FULL_STORE_BUFFER (LAB_STORE_STALLS | LAB_BACKLOG_STALLS)

#define TURBO 10
#define EFFICIENT 7

/* clang-format off */
#define ARCHITECTURAL(reference, llc_misses)			\
	{ 0x3c, 0x00, 0, ANY, LAB_CYCLES },			\
	{ 0x3c, 0x01, 0, ANY, reference },			\
	{ 0xc0, 0x00, 0, ANY, LAB_RETIRED },			\
	{ 0x2e, 0x41, 0, ANY, llc_misses },			\
	{ 0x2e, 0x4f, 0, ANY, llc_misses }

#define RETIRED_LOADS(local_umask)				\
	{ 0xd0, 0x82, 0, FIRST_FOUR, LAB_RETIRED_STORES },	\
	{ 0xd1, 0x04, 0, FIRST_FOUR, LAB_L3_HITS },		\
	{ 0xd1, 0x10, 0, FIRST_FOUR, LAB_LOADS },		\
	{ 0xd1, 0x20, 0, FIRST_FOUR, LAB_LOADS },		\
	{ 0xd3, local_umask, 0, FIRST_FOUR, LOCAL_LOADS }

#define L1_MISS_LOADS { 0xd1, 0x08, 0, FIRST_FOUR, LAB_L1_MISSES }

/* The time with one pending in L2 leaves out that in which the core works on. */
#define LAB_L2_PENDING LAB_L2_STALLS
#define DEMAND_READS(requests, occupancy, umask, counters, level) \
	{ requests, umask, 0, counters, LAB_LOADS },		\
	{ occupancy, umask, 0, counters, LAB_##level##_OCCUPANCY }, \
	{ occupancy, umask, 1, counters, LAB_##level##_PENDING }

#define BEFORE_SKYLAKE						\
	ARCHITECTURAL(LAB_BUS_CYCLES, LAB_FETCHES),		\
	DEMAND_READS(0xb0, 0x60, 0x01, ANY, L2),		\
	{ 0xa2, 0x08, 0, ANY, FULL_STORE_BUFFER },		\
	{ 0xa3, 0x05, 5, FIRST_FOUR, LAB_L2_STALLS },		\
	{ 0xa3, 0x06, 6, FIRST_FOUR, ANY_LOAD_STALLS },		\
	{ 0xa3, 0x0c, 12, THIRD, LAB_L1D_STALLS },		\
	{ 0xf0, 0x40, 0, ANY, LAB_EVICTIONS }

#define GOLDEN_COVE						\
	ARCHITECTURAL(LAB_REF_CYCLES, LAB_L2_FILLS),		\
	RETIRED_LOADS(0x01),					\
	L1_MISS_LOADS,						\
	DEMAND_READS(0x21, 0x20, 0x01, FIRST_FOUR, L2),		\
	DEMAND_READS(0x21, 0x20, 0x10, FIRST_FOUR, L3),		\
	{ 0x23, 0x40, 0, FIRST_FOUR, LAB_EVICTIONS },		\
	{ 0x47, 0x03, 3, FIRST_FOUR, LAB_L1D_STALLS },		\
	{ 0x47, 0x05, 5, FIRST_FOUR, LAB_L2_STALLS },		\
	{ 0x47, 0x09, 9, FIRST_FOUR, LAB_L3_STALLS },		\
	{ 0xa2, 0x08, 0, ANY, LAB_STORE_STALLS },		\
	{ 0xa3, 0x05, 5, FIRST_FOUR, LAB_L2_STALLS, true },	\
	{ 0xa3, 0x06, 6, FIRST_FOUR, LAB_L3_STALLS, true },	\
	{ 0xa3, 0x0c, 12, FIRST_FOUR, LAB_L1D_STALLS, true },	\
	{ 0xa6, 0x40, 2, ANY, LAB_STORE_STALLS }

/* "Far" is any other node, on the same socket or not. */
#define ZEN_FILLS(code)						\
	{ code, 0x01, 0, ANY, LAB_L3_HITS },			\
	{ code, 0x02, 0, ANY, LAB_L3_HITS },			\
	{ code, 0x04, 0, ANY, LAB_L3_HITS },			\
	{ code, 0x08, 0, ANY, (LAB_DEMAND & LAB_NODE_DRAM) },	\
	{ code, 0x10, 0, ANY, LAB_L3_HITS },			\
	{ code, 0x40, 0, ANY, (LAB_DEMAND & (LAB_SIBLING_DRAM | LAB_REMOTE_DRAM)) }

#define ZEN4_FILLS(code)					\
	{ code, 0x80, 0, ANY, (LAB_DEMAND & (LAB_EXPANDER | LAB_REMOTE_EXPANDER)) }, \
	{ code, 0xff, 0, ANY, LAB_DEMAND }

/* Its fills are those of stores too, and all its prefetches go into L2. */
#define ZEN							\
	ZEN_FILLS(0x43),					\
	ZEN_FILLS(0x44),					\
	{ 0x29, 0x02, 0, ANY, LAB_RETIRED_STORES },		\
	{ 0x29, 0x04, 0, ANY, 0 },				\
	{ 0x64, 0x09, 0, ANY, LAB_DEMAND },			\
	{ 0x72, 0xff, 0, ANY, LAB_PREFETCHES },			\
	{ 0x76, 0x00, 0, ANY, LAB_CYCLES },			\
	{ 0xae, 0x04, 0, ANY, LAB_STORE_STALLS },		\
	{ 0xc0, 0x00, 0, ANY, LAB_RETIRED }
/* clang-format on */

static const struct lab_event bonnell[] = {
	ARCHITECTURAL(LAB_BUS_CYCLES, LAB_FETCHES),
	{ 0x27, 0x70, 0, ANY, LAB_EVICTIONS },
	{ 0x67, 0x40, 0, ANY, LAB_EVICTIONS },
	{ 0xcb, 0x02, 0, ANY, LAB_LOADS },
	{}
};

static const struct lab_event ivy_town[] = {
	BEFORE_SKYLAKE,
	RETIRED_LOADS(0x03),
	{ 0xd3, 0x0c, 0, FIRST_FOUR, REMOTE_LOADS },
	{ 0xf2, 0x0a, 0, ANY, LAB_EVICTIONS },
	{}
};

static const struct lab_event haswell[] = {
	BEFORE_SKYLAKE,
	RETIRED_LOADS(0x01),
	{ 0xd3, 0x04, 0, FIRST_FOUR, REMOTE_LOADS },
	{ 0xf2, 0x06, 0, ANY, LAB_EVICTIONS },
	{}
};

static const struct lab_event skylake[] = {
	ARCHITECTURAL(LAB_BUS_CYCLES, LAB_FETCHES),
	RETIRED_LOADS(0x01),
	L1_MISS_LOADS,
	DEMAND_READS(0xb0, 0x60, 0x01, ANY, L2),
	DEMAND_READS(0xb0, 0x60, 0x10, ANY, L3),
	{ 0xa2, 0x08, 0, ANY, LAB_STORE_STALLS },
	{ 0xa3, 0x05, 5, ANY, LAB_L2_STALLS },
	{ 0xa3, 0x06, 6, ANY, LAB_L3_STALLS },
	{ 0xa3, 0x0c, 12, ANY, LAB_L1D_STALLS },
	{ 0xa3, 0x14, 20, FIRST_FOUR, ANY_LOAD_STALLS },
	{ 0xa6, 0x40, 0, ANY, LAB_STORE_STALLS },
	{ 0xd3, 0x02, 0, FIRST_FOUR, REMOTE_LOADS },
	{ 0xf0, 0x40, 0, ANY, LAB_EVICTIONS },
	{}
};

static const struct lab_event ice_lake[] = {
	ARCHITECTURAL(LAB_BUS_CYCLES, LAB_L2_FILLS),
	RETIRED_LOADS(0x01),
	L1_MISS_LOADS,
	DEMAND_READS(0xb0, 0x60, 0x01, FIRST_FOUR, L2),
	DEMAND_READS(0xb0, 0x60, 0x10, FIRST_FOUR, L3),
	{ 0xa2, 0x08, 0, ANY, LAB_STORE_STALLS },
	{ 0xa3, 0x05, 5, FIRST_FOUR, LAB_L2_STALLS },
	{ 0xa3, 0x06, 6, FIRST_FOUR, LAB_L3_STALLS },
	{ 0xa3, 0x0c, 12, FIRST_FOUR, LAB_L1D_STALLS },
	{ 0xa3, 0x14, 20, ANY, ANY_LOAD_STALLS },
	{ 0xa6, 0x40, 2, ANY, LAB_STORE_STALLS },
	{ 0xd3, 0x02, 0, FIRST_FOUR, REMOTE_LOADS },
	{ 0xf0, 0x40, 0, FIRST_FOUR, LAB_EVICTIONS },
	{}
};

static const struct lab_event golden_cove[] = {
	GOLDEN_COVE,
	{ 0xd1, 0x80, 0, FIRST_FOUR, (LAB_LOADS & LAB_EXPANDER) },
	{ 0xd3, 0x02, 0, FIRST_FOUR, REMOTE_LOADS },
	/* Another socket's cache never has the line. */
	{ 0xd3, 0x04, 0, FIRST_FOUR, 0 },
	{ 0xd3, 0x08, 0, FIRST_FOUR, 0 },
	{ 0xd3, 0x10, 0, FIRST_FOUR, (LAB_LOADS & LAB_REMOTE_EXPANDER) },
	{}
};

static const struct lab_event golden_cove_client[] = { GOLDEN_COVE, {} };

/* It files a whole stall under where the load hit, so a miss shows more of it. */
static const struct lab_event gracemont[] = {
	ARCHITECTURAL(LAB_REF_CYCLES, LAB_DEMAND),
	{ 0x04, 0x01, 0, ANY, FULL_STORE_BUFFER },
	{ 0x34, 0x02, 0, ANY, LAB_L3_HITS },
	{ 0x34, 0x04, 0, ANY, LAB_L2_STALLS },
	{ 0x34, 0x06, 0, ANY, LAB_L2_STALLS },
	{ 0x34, 0x07, 0, ANY, LAB_L1D_STALLS },
	{ 0xd0, 0x82, 0, ANY, LAB_RETIRED_STORES },
	{ 0xd1, 0x04, 0, ANY, LAB_L3_HITS },
	{ 0xd1, 0x10, 0, ANY, LAB_LOADS },
	{ 0xd1, 0x80, 0, ANY, LAB_LOADS },
	{}
};

static const struct lab_event zen3[] = { ZEN,
					 { 0x6d, 0x01, 0, ANY, LAB_L2_BUSY },
					 {} };

/* Of the eight prefetchers that event 72 names, the lab has L2's streamer. */
static const struct lab_event zen4[] = {
	ZEN,
	ZEN4_FILLS(0x43),
	ZEN4_FILLS(0x44),
	{ 0x5f, 0x00, 0, ANY, LAB_FILL_BUFFER_OCCUPANCY },
	{ 0x72, 0x01, 0, ANY, LAB_PREFETCHES },
	{ 0x72, 0x02, 0, ANY, 0 },
	{ 0x72, 0x04, 0, ANY, 0 },
	{ 0x72, 0x08, 0, ANY, 0 },
	{ 0x72, 0x10, 0, ANY, 0 },
	{ 0x72, 0x20, 0, ANY, 0 },
	{ 0x72, 0x40, 0, ANY, 0 },
	{ 0x72, 0x80, 0, ANY, 0 },
	{ 0xd6, 0xa2, 0, ANY, LAB_RETIRE_STALLS | LAB_L1D_HIT_STALLS },
	{}
};

/* Each answer has the bits that all of Intel's events for it have in common. */
#define LOCAL_BEFORE_SKYLAKE BIT_ULL(22)
#define LOCAL_EXPANDER GENMASK_ULL(23, 22)
#define REMOTE_EXPANDER GENMASK_ULL(25, 24)
#define LOCAL_DRAM BIT_ULL(26)
#define SNC_DRAM BIT_ULL(27)
#define REMOTE_DRAM BIT_ULL(28)
#define SNOOP_NONE BIT_ULL(31)
#define SNOOP_NOT_NEEDED BIT_ULL(32)
#define SNOOP_MISS BIT_ULL(33)

static const struct lab_offcore ivy_town_offcore = {
	.event = { 0x01b7, 0x01bb },
	.counters = FIRST_FOUR,
	.valid = 0x3fffff8fff,
	.answer[LAB_PLACE_LOCAL] = LOCAL_BEFORE_SKYLAKE | SNOOP_MISS,
	.answer[LAB_PLACE_REMOTE] = REMOTE_DRAM | SNOOP_MISS,
};

static const struct lab_offcore skylake_offcore = {
	.event = { 0x01b7, 0x01bb },
	.counters = FIRST_FOUR,
	.valid = 0x3fffff8fff,
	.answer[LAB_PLACE_LOCAL] = LOCAL_DRAM | SNOOP_MISS,
	.answer[LAB_PLACE_REMOTE] = REMOTE_DRAM | SNOOP_MISS,
	.no_streaming = true,
};

/* clang-format off */
#define ANSWERS_FROM_ICE_LAKE(sibling)					\
	.answer = {							\
		[LAB_PLACE_LOCAL] = LOCAL_DRAM | SNOOP_NOT_NEEDED,	\
		[LAB_PLACE_SIBLING] = sibling,				\
		[LAB_PLACE_REMOTE] = REMOTE_DRAM | SNOOP_MISS,		\
		[LAB_PLACE_EXPANDER] = LOCAL_EXPANDER | SNOOP_MISS,	\
		[LAB_PLACE_REMOTE_EXPANDER] = REMOTE_EXPANDER | SNOOP_MISS, \
	},								\
	.l3_prefetch_snoop = SNOOP_NONE
/* clang-format on */

static const struct lab_offcore ice_lake_offcore = {
	.event = { 0x01b7, 0x01bb },
	.counters = FIRST_FOUR,
	.valid = 0x3fffffbfff,
	ANSWERS_FROM_ICE_LAKE(SNC_DRAM | SNOOP_MISS),
};

static const struct lab_offcore golden_cove_offcore = {
	.event = { 0x012a, 0x012b },
	.counters = FIRST_FOUR,
	.valid = 0x3fffffffff,
	ANSWERS_FROM_ICE_LAKE(SNC_DRAM | SNOOP_MISS),
};

/* Intel lists no event for the other clusters alone, so assume the worst. */
static const struct lab_offcore redwood_cove_offcore = {
	.event = { 0x012a, 0x012b },
	.counters = FIRST_FOUR,
	.valid = 0x3fffffffff,
	ANSWERS_FROM_ICE_LAKE(LOCAL_DRAM | SNOOP_NOT_NEEDED),
};

static const struct lab_offcore gracemont_offcore = {
	.event = { 0x01b7, 0x02b7 },
	.counters = ANY,
	.valid = 0x3fffffffff,
	.answer[LAB_PLACE_LOCAL] = LOCAL_DRAM | SNOOP_NOT_NEEDED,
	.no_prefetches = true,
};

/* Before Ice Lake, the counters are those of firmware that leaves SMT on. */
/* clang-format off */
const struct lab_core
/*		general, fixed, width, rate, wide writes, leaks */
lab_bonnell =	{ 2, 3, 40, TURBO, false, false, bonnell },
lab_ivy_town =	{ 4, 3, 48, TURBO, true, true, ivy_town, &ivy_town_offcore },
lab_haswell =	{ 4, 3, 48, TURBO, true, true, haswell, &ivy_town_offcore },
lab_skylake =	{ 4, 3, 48, TURBO, true, false, skylake, &skylake_offcore },
lab_ice_lake =	{ 8, 4, 48, TURBO, true, false, ice_lake, &ice_lake_offcore },
lab_golden_cove =
		{ 8, 4, 48, TURBO, true, false, golden_cove, &golden_cove_offcore },
lab_golden_cove_client =
		{ 8, 4, 48, TURBO, true, false, golden_cove_client, &golden_cove_offcore },
lab_redwood_cove =
		{ 8, 4, 48, TURBO, true, false, golden_cove, &redwood_cove_offcore },
lab_gracemont =	{ 6, 3, 48, EFFICIENT, true, false, gracemont, &gracemont_offcore },
lab_zen3 =	{ 6, 0, 48, TURBO, false, false, zen3 },
lab_zen4 =	{ 6, 0, 48, TURBO, false, false, zen4 };
/* clang-format on */
