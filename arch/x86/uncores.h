/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The uncores of Intel's servers, for cpus.c.
 *
 * Layouts, filters and counter limits are from Linux's uncore_snbep.c and Intel's
 * perfmon files. The addresses from Sapphire Rapids on, the box counts and the
 * socket-wide controls are from Intel's PCM.
 */
#ifndef PMEMU_ARCH_X86_UNCORES_H
#define PMEMU_ARCH_X86_UNCORES_H

#include "arch/x86/uncore.h"

#define BITS(high, low) ((~0ULL >> (63 - (high))) & (~0ULL << (low)))
#define FILTER1(value) ((u64)(value) << 32)

/* Event code, umask, edge, invert and threshold. */
#define COMMON_BITS (BITS(15, 0) | BIT(18) | BIT(23) | BITS(31, 24))
#define ENABLE BIT(22)
#define BY_THREAD BIT(19)
#define SPR_BY_THREAD BIT(16)

#define CODE(code) .mask = 0xff, .match = (code)
#define CODE_WITH_UMASK_BIT(code, bit) \
	.mask = (bit) << 8 | 0xff, .match = (bit) << 8 | (code)
#define FLAG(bit) .mask = (bit), .match = (bit)

#define CBO_THREAD BITS(5, 0)
#define CBO_STATE BITS(23, 17)
#define CBO_NODE FILTER1(BITS(15, 0))
#define CBO_OPCODE FILTER1(BITS(28, 20) | BITS(31, 29))

static const struct pmemu_box_rule cbo_rules[] = {
	/* Haswell's own limits come first: Broadwell's rules start after them. */
	{ CODE(0x01), .counters = 0x1 },
	{ CODE(0x09), .counters = 0x1 },
	{ CODE(0x38), .counters = 0x3 },
	{ CODE(0x3b), .counters = 0x1 },
#define NR_HASWELL_ONLY_RULES 4
	{ CODE(0x09), .counters = 0x3 },
	{ CODE(0x11), .counters = 0x1 },
	{ CODE(0x36), .counters = 0x1 },
	{ CODE(0x3e), .counters = 0x1 },
	{ FLAG(BY_THREAD), .field = CBO_THREAD },
	{ CODE(0x34), .field = CBO_STATE, .open = CBO_STATE },
	{ CODE_WITH_UMASK_BIT(0x35, 0x01), .field = CBO_OPCODE },
	{ CODE_WITH_UMASK_BIT(0x36, 0x01), .field = CBO_OPCODE },
	{ CODE_WITH_UMASK_BIT(0x28, 0x40), .field = CBO_NODE },
	{ CODE_WITH_UMASK_BIT(0x29, 0x40), .field = CBO_NODE },
	{ CODE_WITH_UMASK_BIT(0x2a, 0x40), .field = CBO_NODE },
	{ CODE_WITH_UMASK_BIT(0x32, 0x40), .field = CBO_NODE },
	{ CODE_WITH_UMASK_BIT(0x33, 0x40), .field = CBO_NODE },
	{ CODE_WITH_UMASK_BIT(0x33, 0x80), .field = CBO_NODE },
	{ CODE_WITH_UMASK_BIT(0x34, 0x40), .field = CBO_NODE },
	{ CODE_WITH_UMASK_BIT(0x35, 0x40), .field = CBO_NODE },
	{ CODE_WITH_UMASK_BIT(0x36, 0x40), .field = CBO_NODE },
	{ CODE_WITH_UMASK_BIT(0x37, 0x40), .field = CBO_NODE },
	{}
};

/* From Haswell to Ice Lake. */
#define EARLY_CHA_LAYOUT                                             \
	.select_offset = 1, .counter_offset = 8, .filter_offset = 5, \
	.enable = ENABLE, .freeze = BIT(8)

#define CBO_LAYOUT                                                     \
	.nr_filters = 2, .config_bits = COMMON_BITS | BY_THREAD,       \
	.filter_bits = CBO_THREAD | CBO_STATE | CBO_NODE | CBO_OPCODE, \
	EARLY_CHA_LAYOUT

static const struct pmemu_box_kind hsx_cbo = {
	.ranges = { { 0xe00, 0x10, 18 } },
	CBO_LAYOUT,
	.rules = cbo_rules,
};

static const struct pmemu_box_kind bdx_cbo = {
	.ranges = { { 0xe00, 0x10, 24 } },
	CBO_LAYOUT,
	.rules = cbo_rules + NR_HASWELL_ONLY_RULES,
};

#define SKX_THREAD BITS(8, 0)
#define SKX_THREAD_AND_LINK BITS(12, 0)
#define SKX_STATE BITS(26, 17)
#define SKX_REQUEST \
	FILTER1(BITS(1, 0) | BITS(5, 3) | BITS(28, 9) | BITS(31, 30))
#define SKX_ANY_REQUEST FILTER1(0x3b)

static const struct pmemu_box_rule skx_cha_rules[] = {
	{ CODE(0x11), .counters = 0x1 },
	{ FLAG(BY_THREAD), .field = SKX_THREAD },
	{ CODE(0x34), .field = SKX_STATE, .open = SKX_STATE },
	{ CODE(0x35), .field = SKX_REQUEST, .open = SKX_ANY_REQUEST },
	{ CODE(0x36), .counters = 0x1, .field = SKX_REQUEST,
	  .open = SKX_ANY_REQUEST },
	{ CODE(0x38), .field = SKX_THREAD_AND_LINK },
	{ CODE(0x3b), .counters = 0x1, .field = SKX_THREAD_AND_LINK },
	{}
};

static const struct pmemu_box_kind skx_cha = {
	.ranges = { { 0xe00, 0x10, 28 } },
	EARLY_CHA_LAYOUT,
	.nr_filters = 2,
	.config_bits = COMMON_BITS | BY_THREAD,
	.filter_bits = SKX_THREAD_AND_LINK | SKX_STATE | SKX_REQUEST,
	.rules = skx_cha_rules,
};

#define ICX_THREAD BITS(9, 0)

/* Each generation's config_bits let only its own thread flag through. */
static const struct pmemu_box_rule icx_cha_rules[] = {
	{ CODE(0x11), .counters = 0x1 },
	{ CODE(0x36), .counters = 0x1 },
	{ FLAG(BY_THREAD), .field = ICX_THREAD },
	{ FLAG(SPR_BY_THREAD), .field = ICX_THREAD },
	{}
};

static const struct pmemu_box_kind icx_cha = {
	.ranges = { { 0xe00, 0xe, 18 }, { 0xf0a, 0xe, 16 }, { 0xb60, 0xe, 6 } },
	EARLY_CHA_LAYOUT,
	.nr_filters = 1,
	.config_bits = COMMON_BITS | BY_THREAD | BITS(57, 32),
	.filter_bits = ICX_THREAD,
	.rules = icx_cha_rules,
};

#define SPR_LAYOUT .select_offset = 2, .counter_offset = 8, .freeze = BIT(0)

#define SPR_CHA_LAYOUT                                             \
	.filter_offset = 0xe, .nr_filters = 1,                     \
	.config_bits = COMMON_BITS | SPR_BY_THREAD | BITS(63, 32), \
	.filter_bits = ICX_THREAD, .rules = icx_cha_rules, SPR_LAYOUT

static const struct pmemu_box_kind spr_cha = {
	.ranges = { { 0x2000, 0x10, 64 } },
	SPR_CHA_LAYOUT,
};

/* They end where the IIO boxes begin. */
static const struct pmemu_box_kind gnr_cha = {
	.ranges = { { 0x2000, 0x10, 144 } },
	SPR_CHA_LAYOUT,
};

static const struct pmemu_box_rule skx_iio_rules[] = {
	{ CODE(0x83), .counters = 0x3 }, { CODE(0x88), .counters = 0xc },
	{ CODE(0x95), .counters = 0xc }, { CODE(0xc0), .counters = 0xc },
	{ CODE(0xc5), .counters = 0xc }, { CODE(0xd4), .counters = 0xc },
	{ CODE(0xd5), .counters = 0xc }, {}
};

static const struct pmemu_box_rule icx_iio_rules[] = {
	{ CODE(0x02), .counters = 0x3 }, { CODE(0x03), .counters = 0x3 },
	{ CODE(0x83), .counters = 0x3 }, { CODE(0x88), .counters = 0xc },
	{ CODE(0xc0), .counters = 0xc }, { CODE(0xc5), .counters = 0xc },
	{ CODE(0xd5), .counters = 0xc }, {}
};

static const struct pmemu_box_rule gnr_iio_rules[] = {
	{ CODE(0x83), .counters = 0x3 }, { CODE(0x84), .counters = 0x3 },
	{ CODE(0x88), .counters = 0xc }, { CODE(0xc0), .counters = 0xc },
	{ CODE(0xc1), .counters = 0xc }, { CODE(0xc5), .counters = 0xc },
	{ CODE(0xd5), .counters = 0xc }, {}
};

#define EARLY_IIO_LAYOUT                                           \
	.select_offset = 8, .counter_offset = 1, .enable = ENABLE, \
	.freeze = BIT(8)

/* The upper bits are more threshold, the port mask and the function class mask. */
#define SKX_IIO_BITS (COMMON_BITS | BITS(46, 32))
#define ICX_IIO_BITS (COMMON_BITS | BITS(50, 32))

static const struct pmemu_box_kind skx_iio = {
	.ranges = { { 0xa40, 0x20, 6 } },
	EARLY_IIO_LAYOUT,
	.config_bits = SKX_IIO_BITS,
	.rules = skx_iio_rules,
};

static const struct pmemu_box_kind icx_iio = {
	.ranges = { { 0xa50, 0x20, 3 }, { 0xae0, 0x20, 3 } },
	EARLY_IIO_LAYOUT,
	.config_bits = ICX_IIO_BITS,
	.rules = icx_iio_rules,
};

static const struct pmemu_box_kind spr_iio = {
	.ranges = { { 0x3000, 0x10, 12 } },
	SPR_LAYOUT,
	.config_bits = ICX_IIO_BITS,
	.rules = icx_iio_rules,
};

static const struct pmemu_box_kind gnr_iio = {
	.ranges = { { 0x2900, 0x10, 16 } },
	SPR_LAYOUT,
	.config_bits = ICX_IIO_BITS,
	.rules = gnr_iio_rules,
};

/*
 * The home agent is out of an MSR's reach, so these count at the requesting
 * socket: data reads that miss, and modified victims.
 */
#define CBO_SOCKET                                                 \
	.global_msr = 0x700, .global_freeze = BIT(31),             \
	.global_unfreeze = BIT(29),                                \
	.memory_reads = { "UNC_C_TOR_INSERTS.MISS_OPCODE", 0x0335, \
			  FILTER1(0x182 << 20) },                  \
	.memory_writes = { "UNC_C_LLC_VICTIMS.M_STATE", 0x0137 }

#define CHA_TRAFFIC                                             \
	.memory_reads = { "UNC_CHA_REQUESTS.READS", 0x0350 },   \
	.memory_writes = { "UNC_CHA_REQUESTS.WRITES", 0x0c50 }, \
	.traffic_is_by_home = true

#define SKX_SOCKET                                                       \
	.nr_chas_msr = 0x702, .nr_chas_mask = 0x3f, .global_msr = 0x700, \
	.global_freeze = BIT(63), .global_unfreeze = BIT(61), CHA_TRAFFIC

static const struct pmemu_uncore hsx_uncore = {
	.kinds = { [PMEMU_UNIT_CHA] = &hsx_cbo },
	CBO_SOCKET,
};

static const struct pmemu_uncore bdx_uncore = {
	.kinds = { [PMEMU_UNIT_CHA] = &bdx_cbo },
	CBO_SOCKET,
};

static const struct pmemu_uncore skx_uncore = {
	.kinds = { [PMEMU_UNIT_CHA] = &skx_cha, [PMEMU_UNIT_IIO] = &skx_iio },
	SKX_SOCKET,
};

static const struct pmemu_uncore icx_uncore = {
	.kinds = { [PMEMU_UNIT_CHA] = &icx_cha, [PMEMU_UNIT_IIO] = &icx_iio },
	SKX_SOCKET,
};

static const struct pmemu_uncore spr_uncore = {
	.kinds = { [PMEMU_UNIT_CHA] = &spr_cha, [PMEMU_UNIT_IIO] = &spr_iio },
	.nr_chas_msr = 0x2ffe,
	.nr_chas_mask = 0xffffffff,
	.global_msr = 0x2ff0,
	.global_freeze = BIT(0),
	CHA_TRAFFIC,
};

static const struct pmemu_uncore gnr_uncore = {
	.kinds = { [PMEMU_UNIT_CHA] = &gnr_cha, [PMEMU_UNIT_IIO] = &gnr_iio },
	.nr_chas_msr = 0x3fed,
	.nr_chas_mask = 0x1ff,
	CHA_TRAFFIC,
};

#endif
