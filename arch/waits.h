/* SPDX-License-Identifier: GPL-2.0 */
/* The terms that the models share. Only they include this. */
#ifndef PMEMU_ARCH_WAITS_H
#define PMEMU_ARCH_WAITS_H

#include "arch/arith.h"
#include "arch/model.h"

/* DRAM's latency over a lone miss's L1 stall: the L1 look-up is no stall. */
#define LATENCY_PER_L1_STALL PMEMU_RATIO(90, 88)
/* DRAM's latency over a lone miss's time beyond L2. */
#define LATENCY_PER_L2_MISS PMEMU_RATIO(90, 83)
/* DRAM's latency over a lone miss's L3 stall, at most. */
#define LATENCY_PER_L3_STALL PMEMU_RATIO(90, 60)
/* A lone miss's stall in the L2 look-up over its stall beyond L2, at most. */
#define L2_LOOKUP_SHARE PMEMU_RATIO(1, 12)

/* Room for a calibration's error, so that a pointer chase is never capped. */
#define BUSY_SLACK PMEMU_RATIO(9, 8)

struct epoch {
	const struct pmemu_counts *counts;
	const struct pmemu_device *device;
	const struct pmemu_calibration *calibration;
	const u64 *signal;
	/* With 32 bits of fraction. */
	u64 ps_per_cycle;
	u64 busy_ps;
	u64 extra_ps;
	/* Of that, what a line that follows another is spared. */
	u64 sequential_gain_ps;
	u64 dram_ps;
	u64 stall_per_miss_ps;
	u32 parallelism_pct;
};

/* A rounded, saturating fixed-point product: no division. */
static inline u64 multiply(u64 value, u64 factor, unsigned int fraction_bits)
{
	unsigned __int128 product = (unsigned __int128)value * factor;

	product = (product + BIT(fraction_bits - 1)) >> fraction_bits;
	return product >> 64 ? PMEMU_SATURATED : (u64)product;
}

static inline u64 times(u64 value, u32 ratio)
{
	return multiply(value, ratio, __builtin_ctz(PMEMU_RATIO_ONE));
}

static inline u64 time_ps(const struct epoch *e, u64 cycles)
{
	return multiply(cycles, e->ps_per_cycle, 32);
}

/* The delay for stalls that are made of waits of wait_ps each. */
static inline u64 charge_ps(const struct epoch *e, u64 stall_cycles,
			    u64 wait_ps)
{
	if (!stall_cycles)
		return 0;
	return pmemu_scale(time_ps(e, stall_cycles), e->extra_ps, wait_ps);
}

/* A full store buffer drains at the pace of whole misses. */
static inline u64 stores_ps(const struct epoch *e)
{
	return charge_ps(e, e->signal[PMEMU_SIGNAL_STORE_STALLS], e->dram_ps);
}

/* A low calibration must not make a pointer chase look overlapped. */
static inline u64 whole_wait_ps(const struct epoch *e)
{
	return pmemu_smaller(e->dram_ps,
			     times(e->stall_per_miss_ps, LATENCY_PER_L3_STALL));
}

/*
 * Where misses overlap, one is always known to have missed L3, so the L3 event
 * counts whole latencies and `stalls` finds too many waits. No more of them can
 * have happened in turn than fit into the time stalled on L1 misses.
 */
static inline u64 overlapping_loads_ps(const struct epoch *e, u64 l1, u64 l3)
{
	return pmemu_smaller(charge_ps(e, l3, e->stall_per_miss_ps),
			     charge_ps(e, times(l1, LATENCY_PER_L1_STALL),
				       whole_wait_ps(e)));
}

/* More misses than fit into the epoch one after another must have overlapped. */
static inline u64 misses_ps(const struct epoch *e, u32 busy_slack)
{
	return pmemu_smaller(pmemu_scale(e->signal[PMEMU_SIGNAL_L3_MISSES],
					 e->extra_ps * 100, e->parallelism_pct),
			     pmemu_scale(times(e->busy_ps, busy_slack),
					 e->extra_ps, e->dram_ps));
}

/* The L1 stalls of the loads that missed L2 too. */
static inline u64 with_l2_lookup(u64 l2)
{
	return pmemu_add_saturating(l2, times(l2, L2_LOOKUP_SHARE));
}

/* unified.c has these. The second comes once the other terms are final. */
void pmemu_unified_charge(const struct epoch *e, struct pmemu_delay *delay);
u64 pmemu_unified_least_ps(const struct epoch *e);

#endif
