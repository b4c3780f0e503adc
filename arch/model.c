// SPDX-License-Identifier: GPL-2.0
/*
 * Every model counts the waits for DRAM that happened one after another, as
 * stall time over the stall time of one wait, and charges each the device's
 * extra latency. The default one is in unified.c.
 * Documentation/internals/model.md has the reasons and the evidence.
 */
#include "arch/model.h"
#include "arch/unified.h"
#include "arch/waits.h"

/* Quartz's cost of an L3 miss over that of an L3 hit. */
#define QUARTZ_MISS_WEIGHT 7

/* `full`'s: DRAM's latency over the stall that one late prefetch shows. */
#define FULL_PREFETCH_GAIN PMEMU_RATIO(725, 100)

static void stalls(const struct epoch *e, struct pmemu_delay *delay)
{
	delay->term_ps[PMEMU_TERM_LOADS] = charge_ps(
		e, e->signal[PMEMU_SIGNAL_L3_STALLS], e->stall_per_miss_ps);
	delay->term_ps[PMEMU_TERM_STORES] = stores_ps(e);
}

/*
 * A load whose line a prefetcher is still fetching misses L1 and never counts
 * as missing L2. So does an L2 hit, which slow memory leaves alone. The share
 * of L1 stalls that is known to be DRAM's apportions the two, and keeps the
 * result below both the L3 stalls and these stalls.
 */
static u64 late_prefetches_ps(const struct epoch *e, u64 l1, u64 l2, u64 l3)
{
	u64 on_demand = with_l2_lookup(l2);
	u64 late;

	if (l1 <= on_demand)
		return 0;
	late = pmemu_scale(l1 - on_demand, l3, l1);
	return charge_ps(e, times(late, FULL_PREFETCH_GAIN), e->dram_ps);
}

static void full(const struct epoch *e, struct pmemu_delay *delay)
{
	/* The events nest, but counts read at different instants may not. */
	u64 l3 = e->signal[PMEMU_SIGNAL_L3_STALLS];
	u64 l2 = pmemu_larger(e->signal[PMEMU_SIGNAL_L2_STALLS], l3);
	u64 l1 = pmemu_larger(e->signal[PMEMU_SIGNAL_L1_STALLS], l2);

	delay->term_ps[PMEMU_TERM_LOADS] = overlapping_loads_ps(e, l1, l3);
	delay->term_ps[PMEMU_TERM_STORES] = stores_ps(e);
	delay->term_ps[PMEMU_TERM_PREFETCHES] = pmemu_scale(
		late_prefetches_ps(e, l1, l2, l3),
		pmemu_excess(e->extra_ps, e->sequential_gain_ps), e->extra_ps);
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

static void misses(const struct epoch *e, struct pmemu_delay *delay)
{
	delay->term_ps[PMEMU_TERM_LOADS] = misses_ps(e, BUSY_SLACK);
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
	/* The least time of the epoch on the device, if the model has such a bound. */
	u64 (*least_ps)(const struct epoch *e);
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
	[PMEMU_MODEL_UNIFIED] = { "unified", pmemu_unified_charge,
				  PMEMU_UNIFIED_SIGNALS,
				  pmemu_unified_least_ps },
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

enum pmemu_origin pmemu_model_origin(
	enum pmemu_model_id model, const struct pmemu_calibration *calibration,
	bool has_published_fit)
{
	if (model == PMEMU_MODEL_UNIFIED &&
	    calibration->constants.late_gain_pct)
		return PMEMU_ORIGIN_FITTED;
	if (model == PMEMU_MODEL_UNIFIED || model == PMEMU_MODEL_FULL)
		return has_published_fit ? PMEMU_ORIGIN_PUBLISHED :
					   PMEMU_ORIGIN_NOMINAL;
	return PMEMU_ORIGIN_NOMINAL;
}

u64 pmemu_model_load_stalls(enum pmemu_model_id model,
			    const struct pmemu_counts *counts)
{
	if (model == PMEMU_MODEL_QUARTZ || model == PMEMU_MODEL_WEIGHTED)
		return weighted_stalls(counts->signal);
	if (counts->signals & PMEMU_SIGNAL(L3_STALLS))
		return counts->signal[PMEMU_SIGNAL_L3_STALLS];
	return counts->signal[PMEMU_SIGNAL_L2_STALLS];
}

/*
 * Stalls do not say which node they waited for, but no more waits can be the slow
 * node's than it served accesses. Where misses overlap, the slow one sets the pace.
 */
static void keep_to_slow_node(const struct epoch *e, struct pmemu_delay *delay)
{
	u64 loads = e->signal[PMEMU_SIGNAL_REMOTE_LOADS];
	u64 others = pmemu_excess(e->signal[PMEMU_SIGNAL_REMOTE_LINES], loads);
	u64 others_ps = pmemu_multiply_saturating(others, e->extra_ps);
	u64 *term_ps = delay->term_ps;

	term_ps[PMEMU_TERM_LOADS] =
		pmemu_smaller(term_ps[PMEMU_TERM_LOADS],
			      pmemu_multiply_saturating(loads, e->extra_ps));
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
	u64 lines_ps = pmemu_multiply_saturating(lines, e->extra_ps);
	u64 *term_ps = delay->term_ps;
	u64 most_ps;

	most_ps = charge_ps(e, pmemu_excess(cycles, load_stalls), e->dram_ps);
	if (lines)
		most_ps = pmemu_smaller(
			most_ps,
			pmemu_excess(lines_ps, term_ps[PMEMU_TERM_LOADS]));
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

/* A non-temporal store reads no line, and waits only for its write. */
static u64 nt_stores_ps(const struct epoch *e, u64 extra_ps)
{
	u64 stalls = pmemu_nt_share(e->counts,
				    e->signal[PMEMU_SIGNAL_STORE_STALLS]);

	return pmemu_scale(time_ps(e, stalls), extra_ps, e->dram_ps);
}

/*
 * With no count of them, they are among the store waits that fetched no line. The
 * rest of those are for a cache, so none costs more than a write.
 */
static void cap_unfetched_stores(const struct epoch *e, u64 extra_ps,
				 struct pmemu_delay *delay)
{
	u64 *stores_ps = &delay->term_ps[PMEMU_TERM_STORES];
	u64 unfetched_ps = pmemu_excess(
		*stores_ps,
		pmemu_multiply_saturating(e->signal[PMEMU_SIGNAL_READ_LINES],
					  e->extra_ps));

	if (e->counts->signals & PMEMU_SIGNAL(READ_LINES))
		*stores_ps -= pmemu_scale(unfetched_ps,
					  pmemu_excess(e->extra_ps, extra_ps),
					  e->extra_ps);
}

static u64 sequential_gain_ps(const struct pmemu_device *device)
{
	if (!device->sequential_latency_ns)
		return 0;
	return pmemu_excess(device->read_latency_ns,
			    device->sequential_latency_ns) *
	       PS_PER_NS;
}

static struct epoch epoch_of(const struct pmemu_counts *counts,
			     const struct pmemu_device *device, u32 read_ns,
			     const struct pmemu_calibration *calibration)
{
	return (struct epoch){
		.counts = counts,
		.device = device,
		.calibration = calibration,
		.signal = counts->signal,
		.ps_per_cycle = pmemu_scale(counts->busy_ps, BIT(32),
					    counts->cycles),
		.busy_ps = counts->busy_ps,
		.extra_ps = pmemu_extra_ps(read_ns, calibration),
		.sequential_gain_ps = sequential_gain_ps(device),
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

u64 pmemu_model_delay_at_ns(enum pmemu_model_id id,
			    const struct pmemu_counts *counts,
			    const struct pmemu_device *device,
			    struct pmemu_latencies latencies,
			    const struct pmemu_calibration *calibration,
			    struct pmemu_delay *delay)
{
	const struct model *model = model_of(id);
	struct epoch e = epoch_of(counts, device, latencies.read_ns,
				  calibration);
	u64 write_only_ps = pmemu_extra_ps(latencies.write_ns, calibration);
	u64 write_ps = write_extra_ps(counts, device, e.extra_ps,
				      write_only_ps);
	bool has_nt = latencies.write_ns && e.signal[PMEMU_SIGNAL_NT_LINES];
	u64 *term_ps, nt_ps = 0, total_ps;
	int term;

	*delay = (struct pmemu_delay){};
	term_ps = delay->term_ps;
	e.extra_ps += write_ps;
	if ((!e.extra_ps && !has_nt) || !model->charge)
		return 0;

	model->charge(&e, delay);
	if (counts->stalls_overlap)
		separate_stores(&e, counts->cycles, delay);
	if (device->has_slow_node)
		keep_to_slow_node(&e, delay);
	if (has_nt) {
		term_ps[PMEMU_TERM_STORES] -=
			pmemu_nt_share(counts, term_ps[PMEMU_TERM_STORES]);
		nt_ps = nt_stores_ps(&e, write_only_ps);
	} else if (latencies.write_ns && term_ps[PMEMU_TERM_STORES]) {
		cap_unfetched_stores(&e, write_only_ps, delay);
	}
	total_ps = nt_ps;
	for (term = 0; term < PMEMU_NR_TERMS; term++)
		total_ps = pmemu_add_saturating(total_ps, term_ps[term]);
	if (model->least_ps) {
		term_ps[PMEMU_TERM_IN_FLIGHT] = pmemu_excess(
			pmemu_excess(model->least_ps(&e), e.busy_ps), total_ps);
		total_ps += term_ps[PMEMU_TERM_IN_FLIGHT];
	}
	if (write_ps)
		delay->write_ps = pmemu_scale(total_ps - nt_ps, write_ps,
					      e.extra_ps);
	delay->write_ps += nt_ps;
	term_ps[PMEMU_TERM_STORES] =
		pmemu_add_saturating(term_ps[PMEMU_TERM_STORES], nt_ps);
	return rounded_ns(total_ps);
}
