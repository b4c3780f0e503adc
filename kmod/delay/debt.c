// SPDX-License-Identifier: GPL-2.0
/* An epoch owes the larger of its latency debt and its bandwidth debt. */
#include "arch/arith.h"
#include "arch/slice.h"
#include "arch/traffic.h"
#include "kmod/delay/bandwidth.h"
#include "kmod/delay/debt.h"
#include "kmod/delay/watch.h"
#include "kmod/delay/writeback.h"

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
			      const struct pmemu_counts *counts,
			      const struct pmemu_calibration *idle)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);
	u64 latency_ps = (u64)setup->device.read_latency_ns * PS_PER_NS;
	struct pmemu_latencies mirrored = {};
	struct pmemu_delay delay;

	if (!latency_ps || latency_ps >= idle->dram_latency_ps)
		return;
	/* What a device that much slower than the blend would cost. */
	mirrored.read_ns = (2 * (u64)idle->dram_latency_ps - latency_ps) /
			   PS_PER_NS;
	pmemu_domain_doubt(thread->domain, PMEMU_FAULT_SLOWER_NODE,
			   pmemu_model_delay_at_ns(setup->budget.model, counts,
						   &setup->device, mirrored,
						   idle, &delay));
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

/* Returns @whole, or the part of it that ran on the device, which it puts in @slice. */
static const struct pmemu_counts *on_device(const struct pmemu_thread *thread,
					    const struct pmemu_device *device,
					    const struct pmemu_counts *whole,
					    struct pmemu_counts *slice)
{
	if (!pmemu_device_is_interleaved(device))
		return whole;
	*slice = *whole;
	pmemu_slice_cut(slice, device->slow_bp, thread->accounts.epochs);
	return slice;
}

static void book_stalls(const struct pmemu_setup *setup,
			const struct pmemu_counts *whole,
			const struct pmemu_counts *slow,
			const struct pmemu_calibration *calibration,
			struct pmemu_accounts *epoch)
{
	u64 ns = stall_ns(whole,
			  pmemu_model_load_stalls(setup->budget.model, whole));

	epoch->load_stall_ns = ns;
	epoch->store_stall_ns =
		stall_ns(whole, whole->signal[PMEMU_SIGNAL_STORE_STALLS]);
	if (slow != whole)
		ns = pmemu_scale(ns, slow->busy_ps, whole->busy_ps);
	else if (setup->device.has_slow_node)
		ns = min(ns,
			 pmemu_scale(whole->signal[PMEMU_SIGNAL_REMOTE_LOADS],
				     calibration->stall_per_miss_ps,
				     PS_PER_NS));
	epoch->slow_stall_ns = ns;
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

void pmemu_debt_of_epoch(struct pmemu_thread *thread,
			 struct pmemu_counts *counts, u32 kernel_share,
			 struct pmemu_accounts *epoch, struct pmemu_tick *tick)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);
	const struct pmemu_device *device = &setup->device;
	enum pmemu_model_id model = setup->budget.model;
	/* Before the prefetches that the counter lacks are added. */
	u64 counted_lines = counts->signal[PMEMU_SIGNAL_READ_LINES];
	struct pmemu_calibration idle, calibration;
	const struct pmemu_counts *slow;
	struct pmemu_counts slice;
	struct pmemu_delay delay;
	struct pmemu_blend blend;

	if (device->has_slow_node && epoch->user_ns &&
	    thread->node_id == device->slow_node)
		pmemu_domain_degrade(thread->domain, PMEMU_FAULT_SLOW_SOCKET);
	if (!pmemu_model_may_delay(counts->signal))
		return;

	blend = blend_of(thread, setup, counts);
	idle = pmemu_calibration_shift(pmemu_thread_calibration(thread),
				       blend.offset_ps);
	complete_traffic(setup, counts, &idle, blend.remote_share);
	calibration = under_load(device, counts, &idle);
	slow = on_device(thread, device, counts, &slice);
	book_stalls(setup, counts, slow, &calibration, epoch);
	epoch->read_lines = slow->signal[pmemu_device_read_signal(device)];
	epoch->written_lines = slow->written_lines +
			       slow->signal[PMEMU_SIGNAL_NT_LINES];

	epoch->computed_ns = pmemu_model_delay_ns(model, slow, device,
						  &calibration, &delay);
	epoch->write_latency_delay_ns =
		min(DIV_ROUND_CLOSEST(delay.write_ps, PS_PER_NS),
		    epoch->computed_ns);
	epoch->kernel_delay_ns =
		part_of(epoch->computed_ns - epoch->write_latency_delay_ns,
			kernel_share);
	epoch->far_delay_ns = part_of(epoch->computed_ns, blend.far_share);
	doubt_blend(thread, slow, &calibration, &blend, epoch);
	doubt_slower_node(thread, slow, &idle);

	tick->pacer = pacer_of(counts, &delay);
	tick->pacer_count = tick->pacer == PMEMU_SIGNAL_READ_LINES ?
				    counted_lines :
				    counts->signal[tick->pacer];
	pmemu_bandwidth_charge_epoch(thread, slow, &calibration, epoch, tick);
	if (pmemu_budget_watches(&setup->budget))
		pmemu_watch_epoch(thread, slow, &calibration, epoch);
	if (setup->budget.notes & BIT(PMEMU_NOTE_NO_NT_STORES))
		pmemu_watch_nt_stores(thread, slow, &calibration, epoch);
}
