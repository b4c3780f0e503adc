// SPDX-License-Identifier: GPL-2.0
/*
 * Every model counts the waits for DRAM that happened one after another, as
 * stall time over the stall time of one wait, and charges each the device's
 * extra latency. Documentation/internals/model.md has the reasons and the evidence.
 */
#include "arch/model.h"
#include "arch/arith.h"

/* Quartz's cost of an L3 miss over that of an L3 hit. */
#define QUARTZ_MISS_WEIGHT 7

/* DRAM's latency over a lone miss's L1 stall: the L1 look-up is no stall. */
#define LATENCY_PER_L1_STALL PMEMU_RATIO(90, 88)
/* DRAM's latency over a lone miss's L3 stall, at most. */
#define LATENCY_PER_L3_STALL PMEMU_RATIO(90, 60)
/* A lone miss's stall in the L2 look-up over its stall beyond L2, at most. */
#define L2_LOOKUP_SHARE PMEMU_RATIO(1, 12)

/* Room for a calibration's error, so that a pointer chase is never capped. */
#define BUSY_SLACK PMEMU_RATIO(9, 8)

const struct pmemu_model_fit pmemu_model_fit = {
	.prefetch_gain = PMEMU_RATIO(725, 100),
};

struct epoch {
	const u64 *signal;
	/* With 32 bits of fraction. */
	u64 ps_per_cycle;
	u64 busy_ps;
	u64 extra_ps;
	u64 dram_ps;
	u64 stall_per_miss_ps;
	u32 parallelism_pct;
	u32 prefetch_gain;
};

/* A rounded, saturating fixed-point product: no division. */
static u64 multiply(u64 value, u64 factor, unsigned int fraction_bits)
{
	unsigned __int128 product = (unsigned __int128)value * factor;

	product = (product + BIT(fraction_bits - 1)) >> fraction_bits;
	return product >> 64 ? PMEMU_SATURATED : (u64)product;
}

static u64 times(u64 value, u32 ratio)
{
	return multiply(value, ratio, __builtin_ctz(PMEMU_RATIO_ONE));
}

/* The delay for stalls that are made of waits of wait_ps each. */
static u64 charge_ps(const struct epoch *e, u64 stall_cycles, u64 wait_ps)
{
	if (!stall_cycles)
		return 0;
	return pmemu_scale(multiply(stall_cycles, e->ps_per_cycle, 32),
			   e->extra_ps, wait_ps);
}

/* A full store buffer drains at the pace of whole misses. */
static u64 stores_ps(const struct epoch *e)
{
	return charge_ps(e, e->signal[PMEMU_SIGNAL_STORE_STALLS], e->dram_ps);
}

static void stalls(const struct epoch *e, struct pmemu_delay *delay)
{
	delay->term_ps[PMEMU_TERM_LOADS] = charge_ps(
		e, e->signal[PMEMU_SIGNAL_L3_STALLS], e->stall_per_miss_ps);
	delay->term_ps[PMEMU_TERM_STORES] = stores_ps(e);
}

/*
 * Where misses overlap, one is always known to have missed L3, so the L3 event
 * counts whole latencies and `stalls` finds too many waits. No more of them can
 * have happened in turn than fit into the time stalled on L1 misses.
 */
static u64 overlapping_loads_ps(const struct epoch *e, u64 l1, u64 l3)
{
	/* A low calibration must not make a pointer chase look overlapped. */
	u64 whole_wait_ps = pmemu_smaller(
		e->dram_ps, times(e->stall_per_miss_ps, LATENCY_PER_L3_STALL));

	return pmemu_smaller(charge_ps(e, l3, e->stall_per_miss_ps),
			     charge_ps(e, times(l1, LATENCY_PER_L1_STALL),
				       whole_wait_ps));
}

/*
 * A load whose line a prefetcher is still fetching misses L1 and never counts
 * as missing L2. So does an L2 hit, which slow memory leaves alone. The share
 * of L1 stalls that is known to be DRAM's apportions the two, and keeps the
 * result below both the L3 stalls and these stalls.
 */
static u64 late_prefetches_ps(const struct epoch *e, u64 l1, u64 l2, u64 l3)
{
	u64 on_demand = pmemu_add_saturating(l2, times(l2, L2_LOOKUP_SHARE));
	u64 late;

	if (l1 <= on_demand)
		return 0;
	late = pmemu_scale(l1 - on_demand, l3, l1);
	return charge_ps(e, times(late, e->prefetch_gain), e->dram_ps);
}

static void full(const struct epoch *e, struct pmemu_delay *delay)
{
	/* The events nest, but counts read at different instants may not. */
	u64 l3 = e->signal[PMEMU_SIGNAL_L3_STALLS];
	u64 l2 = pmemu_larger(e->signal[PMEMU_SIGNAL_L2_STALLS], l3);
	u64 l1 = pmemu_larger(e->signal[PMEMU_SIGNAL_L1_STALLS], l2);

	delay->term_ps[PMEMU_TERM_LOADS] = overlapping_loads_ps(e, l1, l3);
	delay->term_ps[PMEMU_TERM_STORES] = stores_ps(e);
	delay->term_ps[PMEMU_TERM_PREFETCHES] = late_prefetches_ps(e, l1, l2,
								   l3);
}

/* The L2-miss stalls that are put down to DRAM, and not to L3 hits. */
static u64 weighted_stalls(const u64 *signal)
{
	u64 misses = times(signal[PMEMU_SIGNAL_L3_MISSES],
			   PMEMU_RATIO(QUARTZ_MISS_WEIGHT, 1));
	u64 all = pmemu_add_saturating(misses, signal[PMEMU_SIGNAL_L3_HITS]);

	return pmemu_scale(signal[PMEMU_SIGNAL_L2_STALLS], misses, all);
}

static void quartz(const struct epoch *e, struct pmemu_delay *delay)
{
	delay->term_ps[PMEMU_TERM_LOADS] =
		charge_ps(e, weighted_stalls(e->signal), e->dram_ps);
}

static void weighted(const struct epoch *e, struct pmemu_delay *delay)
{
	delay->term_ps[PMEMU_TERM_LOADS] =
		charge_ps(e, weighted_stalls(e->signal), e->stall_per_miss_ps);
	delay->term_ps[PMEMU_TERM_STORES] = stores_ps(e);
}

/* More misses than fit into the epoch one after another must have overlapped. */
static void misses(const struct epoch *e, struct pmemu_delay *delay)
{
	delay->term_ps[PMEMU_TERM_LOADS] = pmemu_smaller(
		pmemu_scale(e->signal[PMEMU_SIGNAL_L3_MISSES],
			    e->extra_ps * 100, e->parallelism_pct),
		pmemu_scale(times(e->busy_ps, BUSY_SLACK), e->extra_ps,
			    e->dram_ps));
	delay->term_ps[PMEMU_TERM_STORES] = stores_ps(e);
}

#define STALL_SIGNALS (PMEMU_SIGNAL(L3_STALLS) | PMEMU_SIGNAL(STORE_STALLS))
#define WEIGHTED_SIGNALS                                   \
	(PMEMU_SIGNAL(L2_STALLS) | PMEMU_SIGNAL(L3_HITS) | \
	 PMEMU_SIGNAL(L3_MISSES))

static const struct model {
	const char *name;
	void (*charge)(const struct epoch *e, struct pmemu_delay *delay);
	u32 signals;
} models[PMEMU_NR_MODELS] = {
	[PMEMU_MODEL_STALLS] = { "stalls", stalls, STALL_SIGNALS },
	[PMEMU_MODEL_FULL] = { "full", full,
			       STALL_SIGNALS | PMEMU_SIGNAL(L2_STALLS) |
				       PMEMU_SIGNAL(L1_STALLS) },
	[PMEMU_MODEL_QUARTZ] = { "quartz", quartz, WEIGHTED_SIGNALS },
	[PMEMU_MODEL_WEIGHTED] = { "weighted", weighted,
				   WEIGHTED_SIGNALS |
					   PMEMU_SIGNAL(STORE_STALLS) },
	[PMEMU_MODEL_MISSES] = { "misses", misses,
				 PMEMU_SIGNAL(L3_MISSES) |
					 PMEMU_SIGNAL(STORE_STALLS) },
};

static const struct model *model_of(enum pmemu_model_id id)
{
	return &models[id < PMEMU_NR_MODELS ? id : PMEMU_MODEL_DEFAULT];
}

const char *pmemu_model_name(enum pmemu_model_id model)
{
	return model_of(model)->name;
}

u32 pmemu_model_signals(enum pmemu_model_id model)
{
	return model_of(model)->signals;
}

enum pmemu_model_id pmemu_model_best(u32 signals, enum pmemu_model_id preferred)
{
	const enum pmemu_model_id order[] = { preferred, PMEMU_MODEL_STALLS,
					      PMEMU_MODEL_WEIGHTED,
					      PMEMU_MODEL_MISSES };
	size_t i;

	signals |= PMEMU_SIGNAL(STORE_STALLS);
	for (i = 0; i < ARRAY_SIZE(order); i++)
		if (pmemu_model_name(order[i]) &&
		    !(pmemu_model_signals(order[i]) & ~signals))
			return order[i];
	return PMEMU_MODEL_DEFAULT;
}

u64 pmemu_model_load_stalls(enum pmemu_model_id model,
			    const u64 signal[PMEMU_NR_SIGNALS])
{
	if (!(WEIGHTED_SIGNALS & ~pmemu_model_signals(model)))
		return weighted_stalls(signal);
	return signal[PMEMU_SIGNAL_L3_STALLS];
}

/*
 * Stalls do not say which node they waited for, but no more waits can be the slow
 * node's than it served accesses. Where misses overlap, the slow one sets the pace.
 */
static void keep_to_slow_node(const struct epoch *e, struct pmemu_delay *delay)
{
	u64 loads = e->signal[PMEMU_SIGNAL_REMOTE_LOADS];
	u64 others = pmemu_larger(e->signal[PMEMU_SIGNAL_REMOTE_LINES], loads) -
		     loads;
	u64 others_ps = pmemu_scale(others, e->extra_ps, 1);
	u64 *term_ps = delay->term_ps;

	term_ps[PMEMU_TERM_LOADS] = pmemu_smaller(
		term_ps[PMEMU_TERM_LOADS], pmemu_scale(loads, e->extra_ps, 1));
	term_ps[PMEMU_TERM_STORES] = pmemu_smaller(term_ps[PMEMU_TERM_STORES],
						   others_ps);
	term_ps[PMEMU_TERM_PREFETCHES] =
		pmemu_smaller(term_ps[PMEMU_TERM_PREFETCHES],
			      others_ps - term_ps[PMEMU_TERM_STORES]);
}

/*
 * A load that waits holds up the stores behind it, and some cores count that as a
 * store stall too. But stores cannot have waited by themselves for longer than the
 * loads left them, nor for more lines than the loads did not fetch.
 */
static void separate_stores(const struct epoch *e, u64 cycles,
			    struct pmemu_delay *delay)
{
	u64 load_stalls = pmemu_larger(e->signal[PMEMU_SIGNAL_L3_STALLS],
				       e->signal[PMEMU_SIGNAL_L2_STALLS]);
	u64 lines = pmemu_larger(e->signal[PMEMU_SIGNAL_FILLS],
				 e->signal[PMEMU_SIGNAL_READ_LINES]);
	u64 lines_ps = pmemu_scale(lines, e->extra_ps, 1);
	u64 *term_ps = delay->term_ps;
	u64 most_ps;

	most_ps = charge_ps(e, cycles - pmemu_smaller(cycles, load_stalls),
			    e->dram_ps);
	if (lines)
		most_ps = pmemu_smaller(
			most_ps,
			lines_ps - pmemu_smaller(lines_ps,
						 term_ps[PMEMU_TERM_LOADS]));
	term_ps[PMEMU_TERM_STORES] = pmemu_smaller(term_ps[PMEMU_TERM_STORES],
						   most_ps);
}

/* A miss that evicts a dirty line takes the longer of the two latencies. */
static u64 write_extra_ps(const struct pmemu_counts *counts,
			  const struct pmemu_device *device, u64 read_ps,
			  u64 write_ps)
{
	u64 read_lines = counts->signal[pmemu_device_read_signal(device)];

	if (write_ps <= read_ps)
		return 0;
	return pmemu_scale(write_ps - read_ps,
			   pmemu_smaller(counts->written_lines, read_lines),
			   read_lines);
}

static struct epoch epoch_of(const struct pmemu_counts *counts,
			     const struct pmemu_device *device,
			     const struct pmemu_calibration *calibration)
{
	return (struct epoch){
		.signal = counts->signal,
		.ps_per_cycle = pmemu_scale(counts->busy_ps, BIT(32),
					    counts->cycles),
		.busy_ps = counts->busy_ps,
		.extra_ps = pmemu_extra_ps(device->read_latency_ns,
					   calibration),
		.dram_ps = calibration->dram_latency_ps,
		.stall_per_miss_ps = calibration->stall_per_miss_ps,
		.parallelism_pct = pmemu_larger(calibration->parallelism_pct,
						100),
	};
}

/* Short epochs would otherwise lose half a nanosecond each. */
static u64 rounded_ns(u64 ps)
{
	return pmemu_add_saturating(ps, PS_PER_NS / 2) / PS_PER_NS;
}

u64 pmemu_model_trial_ns(const struct pmemu_model_fit *fit,
			 enum pmemu_model_id model,
			 const struct pmemu_counts *counts,
			 const struct pmemu_device *device,
			 const struct pmemu_calibration *calibration,
			 struct pmemu_delay *delay)
{
	struct epoch e = epoch_of(counts, device, calibration);
	u64 write_ps = write_extra_ps(counts, device, e.extra_ps,
				      pmemu_extra_ps(device->write_latency_ns,
						     calibration));
	u64 total_ps = 0;
	int term;

	*delay = (struct pmemu_delay){};
	e.extra_ps += write_ps;
	e.prefetch_gain = fit->prefetch_gain;
	if (!e.extra_ps || !model_of(model)->charge)
		return 0;

	model_of(model)->charge(&e, delay);
	if (counts->stalls_overlap)
		separate_stores(&e, counts->cycles, delay);
	if (device->has_slow_node)
		keep_to_slow_node(&e, delay);
	for (term = 0; term < PMEMU_NR_TERMS; term++)
		total_ps = pmemu_add_saturating(total_ps, delay->term_ps[term]);
	if (write_ps)
		delay->write_ps = pmemu_scale(total_ps, write_ps, e.extra_ps);
	return rounded_ns(total_ps);
}

u64 pmemu_model_delay_ns(enum pmemu_model_id model,
			 const struct pmemu_counts *counts,
			 const struct pmemu_device *device,
			 const struct pmemu_calibration *calibration,
			 struct pmemu_delay *delay)
{
	return pmemu_model_trial_ns(&pmemu_model_fit, model, counts, device,
				    calibration, delay);
}
