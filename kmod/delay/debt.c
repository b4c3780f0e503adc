// SPDX-License-Identifier: GPL-2.0
/* An epoch owes the larger of its latency debt and its bandwidth debt. */
#include "arch/arith.h"
#include "arch/slice.h"
#include "arch/traffic.h"
#include "kmod/delay/bandwidth.h"
#include "kmod/delay/debt.h"
#include "kmod/delay/stakes.h"
#include "kmod/delay/watch.h"
#include "kmod/memory/writeback.h"

static u64 stall_ns(const struct pmemu_counts *counts, u64 cycles)
{
	return DIV_ROUND_CLOSEST(pmemu_scale(cycles, counts->busy_ps,
					     counts->cycles),
				 PS_PER_NS);
}

static struct pmemu_blend blend_of(const struct pmemu_thread *thread,
				   const struct pmemu_setup *setup,
				   const struct pmemu_counts *counts)
{
	const struct pmemu_footprint *footprint = &thread->domain->footprint;
	u64 pages[PMEMU_ROUTE_NODES];
	struct pmemu_layout layout = {
		.nr_nodes = pmemu_nr_nodes(),
		.pages = pages,
		.signals = setup->budget.signals,
		.noise_ps = pmemu_thread_calibration(thread)->dram_latency_ps /
			    100 * PMEMU_ROUTE_NOISE_PCT,
	};
	unsigned int node;

	/* A slow node's calibration is that node's already. */
	if (layout.nr_nodes == 1 || setup->device.has_slow_node)
		return (struct pmemu_blend){};
	if (thread->node_id >= layout.nr_nodes)
		return (struct pmemu_blend){ .unmeasured_share =
						     PMEMU_RATIO_ONE };

	layout.paths = pmemu_setup_paths(setup, thread->node_id);
	for (node = 0; node < layout.nr_nodes; node++)
		pages[node] = atomic_long_read(&footprint->pages[node]);
	return pmemu_blend_of(&layout, counts->signal);
}

static u64 part_of(u64 ns, u32 ratio)
{
	return ratio ? pmemu_scale(ns, ratio, PMEMU_RATIO_ONE) : 0;
}

/* @calibration is that of the blend, by which @epoch's debt was computed. */
static void doubt_blend(const struct pmemu_thread *thread,
			const struct pmemu_counts *counts,
			const struct pmemu_calibration *calibration,
			const struct pmemu_blend *blend,
			const struct pmemu_accounts *epoch)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);
	struct pmemu_domain *domain = thread->domain;

	pmemu_domain_doubt(domain, PMEMU_FAULT_UNMEASURED_NODE,
			   part_of(epoch->computed_ns,
				   blend->unmeasured_share));
	if (blend->doubt_ps) {
		struct pmemu_calibration nearer = pmemu_calibration_shift(
			calibration, -(s64)blend->doubt_ps);
		struct pmemu_delay delay;
		u64 ns = pmemu_model_delay_ns(setup->budget.model, counts,
					      &setup->device, &nearer, &delay);

		pmemu_domain_doubt(domain, PMEMU_FAULT_MIXED_NODES,
				   ns - min(ns, epoch->computed_ns));
	}
}

/* Memory cannot be made faster than @idle, the blend's calibration. */
static void doubt_slower_node(const struct pmemu_thread *thread,
			      const struct pmemu_device *device,
			      const struct pmemu_counts *counts,
			      const struct pmemu_calibration *idle)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);
	u64 latency_ps = (u64)device->read_latency_ns * PS_PER_NS;
	struct pmemu_latencies mirrored = {};
	struct pmemu_delay delay;

	if (!latency_ps || latency_ps >= idle->dram_latency_ps)
		return;
	/* What a device that much slower than the blend would cost. */
	mirrored.read_ns = (2 * (u64)idle->dram_latency_ps - latency_ps) /
			   PS_PER_NS;
	pmemu_domain_doubt(thread->domain, PMEMU_FAULT_SLOWER_NODE,
			   pmemu_model_delay_at_ns(setup->budget.model, counts,
						   device, mirrored, idle,
						   &delay));
}

/* Adds the lines that no counter of the core has. */
static void complete_traffic(const struct pmemu_setup *setup,
			     struct pmemu_counts *counts,
			     const struct pmemu_calibration *calibration,
			     u32 remote_share)
{
	u64 *lines = &counts->signal[pmemu_device_read_signal(&setup->device)];

	if (pmemu_setup_misses_prefetches(setup))
		*lines = pmemu_traffic_with_prefetches(
			*lines, setup->prefetch_gain_pct, counts, calibration);
	counts->written_lines = pmemu_writeback_lines(setup, counts->signal,
						      *lines, remote_share);
}

/* A curve has the whole of the device's queueing, and the stalls have the host's. */
static struct pmemu_calibration under_load(const struct pmemu_device *device,
					   const struct pmemu_counts *counts,
					   const struct pmemu_calibration *idle)
{
	u64 lines = counts->signal[PMEMU_SIGNAL_READ_LINES];

	/* Of a slow node's stalls, some are for other memory's lines. */
	if (!pmemu_device_has_curves(device) || device->has_slow_node)
		return *idle;
	return pmemu_calibration_shift(
		idle, pmemu_traffic_queueing_ps(lines, counts, idle));
}

/* Returns the stalls on loads. */
static u64 book_stalls(const struct pmemu_setup *setup,
		       const struct pmemu_counts *counts,
		       struct pmemu_accounts *epoch)
{
	epoch->store_stall_ns =
		stall_ns(counts, counts->signal[PMEMU_SIGNAL_STORE_STALLS]);
	epoch->load_stall_ns = stall_ns(
		counts, pmemu_model_load_stalls(setup->budget.model, counts));
	return epoch->load_stall_ns;
}

static enum pmemu_signal pacer_of(const struct pmemu_counts *counts,
				  const struct pmemu_delay *delay)
{
	const u64 *term_ps = delay->term_ps;

	/* AMD's lines are a sum of events, and its misses include the stores. */
	if (counts->signals & PMEMU_LOAD_STALL_SIGNALS &&
	    counts->signal[PMEMU_SIGNAL_READ_LINES] &&
	    term_ps[PMEMU_TERM_IN_FLIGHT] >
		    term_ps[PMEMU_TERM_LOADS] + term_ps[PMEMU_TERM_STORES])
		return PMEMU_SIGNAL_READ_LINES;
	if (term_ps[PMEMU_TERM_STORES] > term_ps[PMEMU_TERM_LOADS])
		return PMEMU_SIGNAL_STORE_STALLS;
	return counts->signal[PMEMU_SIGNAL_L3_STALLS] ? PMEMU_SIGNAL_L3_STALLS :
							PMEMU_SIGNAL_L3_MISSES;
}

/**
 * struct slice - the part of an epoch that ran in one tier
 * @tier: that one
 * @counts: its part of the epoch's
 * @idle: the calibration of its real memory
 * @calibration: the same under the epoch's load
 * @delay: the terms of its latency debt
 */
struct slice {
	unsigned int tier;
	const struct pmemu_counts *counts;
	struct pmemu_calibration idle, calibration;
	struct pmemu_delay delay;
};

static void charge_latency(const struct pmemu_thread *thread,
			   struct slice *slice, u32 kernel_share,
			   struct pmemu_accounts *part)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);
	const struct pmemu_device *device = pmemu_setup_tier(setup,
							     slice->tier);
	const struct pmemu_counts *counts = slice->counts;

	slice->calibration = under_load(device, counts, &slice->idle);
	part->read_lines = counts->signal[pmemu_device_read_signal(device)];
	part->written_lines = counts->written_lines +
			      counts->signal[PMEMU_SIGNAL_NT_LINES];
	part->computed_ns = pmemu_model_delay_ns(setup->budget.model, counts,
						 device, &slice->calibration,
						 &slice->delay);
	part->write_latency_delay_ns =
		min(DIV_ROUND_CLOSEST(slice->delay.write_ps, PS_PER_NS),
		    part->computed_ns);
	part->kernel_delay_ns = part_of(
		part->computed_ns - part->write_latency_delay_ns, kernel_share);
	doubt_slower_node(thread, device, counts, &slice->idle);
}

static void charge_bandwidth(struct pmemu_thread *thread,
			     const struct slice *slice,
			     struct pmemu_accounts *part,
			     struct pmemu_tick *tick)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);

	pmemu_bandwidth_charge_epoch(thread, slice->tier, slice->counts,
				     &slice->calibration, part, tick);
	/* Nothing of a second tier is left out. */
	if (slice->tier)
		return;
	if (pmemu_budget_watches(&setup->budget))
		pmemu_watch_epoch(thread, slice->counts, &slice->calibration,
				  part);
	if (setup->budget.notes & BIT(PMEMU_NOTE_NO_NT_STORES))
		pmemu_watch_nt_stores(thread, slice->counts,
				      &slice->calibration, part);
}

/* For a profile alone: the shares have no say in the debt. */
static noinline void book_stakes(struct pmemu_thread *thread,
				 const struct pmemu_counts *counts,
				 const struct slice *slice,
				 const struct pmemu_accounts *epoch)
{
	const struct pmemu_traffic traffic =
		pmemu_shares_traffic(&pmemu_thread_sampling(thread)->shares,
				     counts, pmemu_thread_calibration(thread));

	pmemu_stakes_book(thread, &traffic, &slice->delay, epoch);
}

/* All memory is slow, or a fraction of it, or a node that the counters tell apart. */
static struct pmemu_delay charge_by_counts(struct pmemu_thread *thread,
					   struct pmemu_counts *counts,
					   u32 kernel_share,
					   struct pmemu_accounts *epoch,
					   struct pmemu_tick *tick)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);
	const struct pmemu_blend blend = blend_of(thread, setup, counts);
	const struct pmemu_device *device = &setup->device;
	struct slice slice = {
		.counts = counts,
		.idle = pmemu_calibration_shift(
			pmemu_thread_calibration(thread), blend.offset_ps),
	};
	u64 slow_ns = book_stalls(setup, counts, epoch);
	struct pmemu_counts fraction;

	complete_traffic(setup, counts, &slice.idle, blend.remote_share);
	if (pmemu_device_is_interleaved(device)) {
		const struct pmemu_cut cut = pmemu_cut_evenly(device->slow_bp);

		fraction = *counts;
		pmemu_slice_cut(&fraction, &cut, thread->accounts.epochs);
		slice.counts = &fraction;
		slow_ns = part_of(slow_ns, cut.load_stalls);
	} else if (device->has_slow_node) {
		slow_ns = min(
			slow_ns,
			pmemu_scale(counts->signal[PMEMU_SIGNAL_REMOTE_LOADS],
				    slice.idle.stall_per_miss_ps, PS_PER_NS));
	}
	epoch->slow_stall_ns = slow_ns;

	charge_latency(thread, &slice, kernel_share, epoch);
	epoch->far_delay_ns = part_of(epoch->computed_ns, blend.far_share);
	doubt_blend(thread, slice.counts, &slice.calibration, &blend, epoch);
	charge_bandwidth(thread, &slice, epoch, tick);
	if (unlikely(thread->is_sampled))
		book_stakes(thread, counts, &slice, epoch);
	return slice.delay;
}

/* A tier's queue drains while the thread waits for the other tier. */
static void shorten_wait(struct pmemu_accounts *part, u64 other_ns)
{
	u64 read_ns = min(part->read_bandwidth_delay_ns, other_ns);
	u64 write_ns = min(part->write_bandwidth_delay_ns, other_ns - read_ns);

	part->read_bandwidth_delay_ns -= read_ns;
	part->write_bandwidth_delay_ns -= write_ns;
	part->computed_ns -= read_ns + write_ns;
}

/* Adds one tier's debt to @epoch, and its terms to @delay. */
static noinline void charge_tier(struct pmemu_thread *thread,
				 const struct pmemu_traffic *traffic,
				 unsigned int tier, u32 kernel_share,
				 struct pmemu_delay *delay,
				 struct pmemu_accounts *epoch,
				 struct pmemu_tick *tick)
{
	const struct pmemu_shares *shares =
		&pmemu_thread_sampling(thread)->shares;
	const struct pmemu_cut cut = pmemu_shares_cut(shares, traffic, tier);
	struct pmemu_counts counts = *traffic->counts;
	struct slice slice = {
		.tier = tier,
		.counts = &counts,
		.idle = pmemu_calibration_shift(
			pmemu_thread_calibration(thread),
			shares->offset_ps[tier]),
	};
	struct pmemu_accounts part = {
		.slow_stall_ns = part_of(epoch->load_stall_ns, cut.load_stalls),
	};
	struct pmemu_tick own = {};
	unsigned int term;

	pmemu_slice_cut(&counts, &cut, thread->accounts.epochs);
	charge_latency(thread, &slice, kernel_share, &part);
	charge_bandwidth(thread, &slice, &part, &own);
	if (own.service_ns)
		shorten_wait(&part, epoch->computed_ns);
	else if (tick->service_ns)
		shorten_wait(epoch, part.computed_ns);
	tick->service_ns = max(tick->service_ns, own.service_ns);
	tick->load_ns = max(tick->load_ns, own.load_ns);

	pmemu_accounts_add(epoch, &part);
	for (term = 0; term < PMEMU_NR_TERMS; term++)
		delay->term_ps[term] += slice.delay.term_ps[term];
	if (tier && part.computed_ns)
		atomic64_add(part.computed_ns,
			     &thread->domain->second_delay_ns);
}

static noinline struct pmemu_delay charge_by_samples(
	struct pmemu_thread *thread, struct pmemu_counts *counts,
	u32 kernel_share, struct pmemu_accounts *epoch, struct pmemu_tick *tick)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);
	const struct pmemu_shares *shares =
		&pmemu_thread_sampling(thread)->shares;
	struct pmemu_traffic traffic = pmemu_shares_traffic(
		shares, counts, pmemu_thread_calibration(thread));
	struct pmemu_delay delay = {};
	unsigned int tier;

	book_stalls(setup, counts, epoch);
	complete_traffic(setup, counts, &traffic.calibration,
			 shares->remote_share);
	traffic.lines = pmemu_counts_lines(counts);
	for (tier = 0; tier < pmemu_setup_nr_tiers(setup); tier++)
		charge_tier(thread, &traffic, tier, kernel_share, &delay, epoch,
			    tick);
	pmemu_stakes_book(thread, &traffic, &delay, epoch);
	return delay;
}

void pmemu_debt_of_epoch(struct pmemu_thread *thread,
			 struct pmemu_counts *counts, u32 kernel_share,
			 struct pmemu_accounts *epoch, struct pmemu_tick *tick)
{
	const struct pmemu_device *device =
		&pmemu_domain_setup(thread->domain)->device;
	/* Before the prefetches that the counter lacks are added. */
	u64 counted_lines = counts->signal[PMEMU_SIGNAL_READ_LINES];
	struct pmemu_delay delay;

	if (device->has_slow_node && epoch->user_ns &&
	    thread->node_id == device->slow_node)
		pmemu_domain_degrade(thread->domain, PMEMU_FAULT_SLOW_SOCKET);
	if (!pmemu_model_may_delay(counts->signal))
		return;

	if (unlikely(thread->is_sampled) && pmemu_device_is_sampled(device))
		delay = charge_by_samples(thread, counts, kernel_share, epoch,
					  tick);
	else
		delay = charge_by_counts(thread, counts, kernel_share, epoch,
					 tick);
	tick->pacer = pacer_of(counts, &delay);
	tick->pacer_count = tick->pacer == PMEMU_SIGNAL_READ_LINES ?
				    counted_lines :
				    counts->signal[tick->pacer];
}
