// SPDX-License-Identifier: GPL-2.0
/*
 * A queue serves whole epochs, and a real device single lines. That comes to the same
 * for threads that load it alike. A much lighter one would wait behind their batches,
 * so it is charged the latency that their lines meet, and they wait for its lines.
 */
#include <linux/ktime.h>

#include "arch/arith.h"
#include "arch/curves.h"
#include "arch/unified.h"
#include "kmod/delay/bandwidth.h"

/* So long that nothing hides it: the delay then counts the waits that came in turn. */
#define PROBE_LATENCY_NS PMEMU_LATENCY_MAX_NS
/* So few lines can all be in flight at once, and their rate says nothing. */
#define BATCH_MIN_LINES 64

/**
 * struct demand - one epoch, as the model sees it
 * @thread: whose it is
 * @counts: what it counted
 * @calibration: of the memory that served it
 * @epoch: its accounts, with the debt so far
 * @latencies: the device's, or more where it is loaded
 */
struct demand {
	const struct pmemu_thread *thread;
	const struct pmemu_counts *counts;
	const struct pmemu_calibration *calibration;
	struct pmemu_accounts *epoch;
	struct pmemu_latencies latencies;
};

/* The part of an epoch that concerns one channel. */
struct flow {
	struct pmemu_channel *channel;
	u64 lines;
	bool is_write;
	u64 *delay_ns;
};

static u64 busy_ns(const struct demand *demand)
{
	return demand->counts->busy_ps / PS_PER_NS;
}

static u64 model_ns(const struct demand *demand,
		    struct pmemu_latencies latencies, struct pmemu_delay *delay)
{
	const struct pmemu_setup *setup =
		pmemu_domain_setup(demand->thread->domain);

	return pmemu_model_delay_at_ns(setup->budget.model, demand->counts,
				       &setup->device, latencies,
				       demand->calibration, delay);
}

/* Returns whether @debt_ns was more, and adds the rise to *@delay_ns. */
static bool raise_debt(struct pmemu_accounts *epoch, u64 debt_ns, u64 *delay_ns)
{
	if (debt_ns <= epoch->computed_ns)
		return false;
	*delay_ns += debt_ns - epoch->computed_ns;
	epoch->computed_ns = debt_ns;
	return true;
}

/* The debt for waiting in the queue with work that came during @span_ns. */
static u64 queue_debt_ns(struct pmemu_channel *channel, u64 service_ns,
			 u64 span_ns, const struct pmemu_thread *thread)
{
	/* Where nobody waits, a queue would only grow. */
	if (thread->domain->no_inject)
		return pmemu_excess(service_ns, span_ns);
	return pmemu_excess(pmemu_channel_draw(channel, service_ns, span_ns),
			    pmemu_accounts_owed_ns(&thread->accounts));
}

/* The latency at which the model would have given the debt that the epoch has. */
static u64 implied_latency_ns(const struct demand *demand)
{
	const struct pmemu_calibration *calibration = demand->calibration;
	const struct pmemu_latencies probe = { .read_ns = PROBE_LATENCY_NS };
	u64 waits_ns, own_ns = busy_ns(demand);
	struct pmemu_delay delay;

	/* Not every model knows that a stream has only so many lines in flight. */
	waits_ns = max(
		model_ns(demand, probe, &delay),
		pmemu_scale(demand->epoch->read_lines, 100 * PROBE_LATENCY_NS,
			    pmemu_unified_constants(calibration->constants)
				    .stream_depth_pct));
	/* A stream's lines are in flight while it works, and other misses are not. */
	if (!delay.term_ps[PMEMU_TERM_IN_FLIGHT])
		own_ns = min(own_ns,
			     pmemu_scale(waits_ns, calibration->dram_latency_ps,
					 PROBE_LATENCY_NS * PS_PER_NS));
	return pmemu_scale(demand->epoch->computed_ns + own_ns,
			   PROBE_LATENCY_NS, waits_ns);
}

static u32 share_of_channel(u64 service_ns, u64 elapsed_ns)
{
	return min_t(u64, pmemu_scale(PMEMU_RATIO_ONE, service_ns, elapsed_ns),
		     PMEMU_RATIO_ONE);
}

/* Of the misses, only those that evict a dirty line wait for a write. */
static u64 latency_of_flow_ns(const struct demand *demand,
			      const struct flow *flow)
{
	u64 read_ns = max_t(u64, demand->latencies.read_ns,
			    demand->calibration->dram_latency_ps / PS_PER_NS);
	u64 beyond_ns = pmemu_excess(implied_latency_ns(demand), read_ns);

	if (flow->is_write)
		beyond_ns = pmemu_scale(
			beyond_ns, max(demand->epoch->read_lines, flow->lines),
			flow->lines);
	return pmemu_add_saturating(read_ns, beyond_ns);
}

static void report_wait(const struct demand *demand, const struct flow *flow,
			u64 service_ns)
{
	const struct pmemu_thread *thread = demand->thread;
	u64 debt_ns = demand->epoch->computed_ns;
	const struct pmemu_wait wait = {
		.waiter = thread,
		.queue_ns = pmemu_accounts_owed_ns(&thread->accounts) + debt_ns,
		.latency_ns = min_t(u64, latency_of_flow_ns(demand, flow),
				    U32_MAX),
		.share = share_of_channel(service_ns,
					  busy_ns(demand) + debt_ns),
	};

	pmemu_channel_report(flow->channel, &wait, service_ns, busy_ns(demand));
}

/* Returns false, and charges nothing, unless another thread is much heavier. */
static bool charge_as_light(struct demand *demand, const struct flow *flow,
			    u64 service_ns)
{
	struct pmemu_latencies loaded = demand->latencies;
	u32 *latency_ns = flow->is_write ? &loaded.write_ns : &loaded.read_ns;
	u64 congested_ns, debt_ns, queue_ns;
	struct pmemu_delay delay;
	struct pmemu_wait wait;

	congested_ns = pmemu_channel_congested_ns(flow->channel, &wait);
	if (!congested_ns || wait.waiter == demand->thread)
		return false;

	*latency_ns = max(*latency_ns, wait.latency_ns);
	/* A long epoch may have run mostly before the others began. */
	debt_ns = min(model_ns(demand, loaded, &delay),
		      demand->epoch->computed_ns + congested_ns);
	if (flow->lines >= BATCH_MIN_LINES &&
	    share_of_channel(service_ns, busy_ns(demand) + debt_ns) >=
		    wait.share / 2)
		return false;

	demand->latencies = loaded;
	queue_ns = queue_debt_ns(flow->channel, service_ns, busy_ns(demand),
				 demand->thread);
	/* Light threads may be too many for the waiters to make up for. */
	raise_debt(demand->epoch,
		   max(debt_ns, pmemu_excess(queue_ns, 2 * wait.queue_ns)),
		   flow->delay_ns);
	return true;
}

static u64 charge_flow(struct demand *demand, const struct flow *flow)
{
	u64 service_ns = pmemu_channel_service_ns(flow->channel, flow->lines);
	const struct pmemu_thread *thread = demand->thread;
	bool waits = !thread->domain->no_inject;

	if (!service_ns || (waits && charge_as_light(demand, flow, service_ns)))
		return 0;
	if (!raise_debt(demand->epoch,
			queue_debt_ns(flow->channel, service_ns,
				      busy_ns(demand), thread),
			flow->delay_ns))
		return 0;
	if (waits && flow->lines >= BATCH_MIN_LINES)
		report_wait(demand, flow, service_ns);
	return service_ns;
}

/* Charges for the rise in latency. Returns how many reads the epoch's lines come to. */
static u64 charge_load(struct pmemu_link *link,
		       const struct pmemu_device *device, struct demand *demand)
{
	struct pmemu_accounts *epoch = demand->epoch;
	u64 written = device->write_kbps ? epoch->written_lines : 0;
	u64 lines = epoch->read_lines + written;
	struct pmemu_delay delay;
	u32 rise_ns;

	/* Where nobody waits, the rate is DRAM's and says nothing of the device. */
	if (demand->thread->domain->no_inject)
		return pmemu_lines_as_reads(
			lines,
			pmemu_curves_line_cost(&device->curves,
					       pmemu_read_bp(epoch->read_lines,
							     lines)));

	rise_ns = pmemu_load_add(link, device, epoch->read_lines, written,
				 busy_ns(demand) + epoch->computed_ns);
	if (rise_ns) {
		demand->latencies.read_ns += rise_ns;
		if (demand->latencies.write_ns)
			demand->latencies.write_ns += rise_ns;
		raise_debt(epoch, model_ns(demand, demand->latencies, &delay),
			   &epoch->read_bandwidth_delay_ns);
	}
	return pmemu_lines_as_reads(lines, READ_ONCE(link->load.line_cost));
}

static u64 charge_link(const struct pmemu_setup *setup, struct demand *demand)
{
	struct pmemu_accounts *epoch = demand->epoch;
	struct pmemu_link *link = setup->link;
	struct flow reads = {
		.channel = &link->read,
		.lines = epoch->read_lines,
		.delay_ns = &epoch->read_bandwidth_delay_ns,
	};
	const struct flow writes = {
		.channel = &link->write,
		.lines = epoch->written_lines,
		.is_write = true,
		.delay_ns = &epoch->write_bandwidth_delay_ns,
	};
	u64 read_ns;

	if (pmemu_device_has_curves(&setup->device))
		reads.lines = charge_load(link, &setup->device, demand);
	read_ns = charge_flow(demand, &reads);
	return max(read_ns, charge_flow(demand, &writes));
}

u64 pmemu_bandwidth_charge_epoch(const struct pmemu_thread *thread,
				 const struct pmemu_counts *counts,
				 const struct pmemu_calibration *calibration,
				 struct pmemu_accounts *epoch)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);
	struct demand demand = {
		.thread = thread,
		.counts = counts,
		.calibration = calibration,
		.epoch = epoch,
		.latencies = pmemu_device_latencies(&setup->device),
	};

	/* A thread that has left cannot wait, and must not make others. */
	if (!setup->link || pmemu_thread_has_left(thread))
		return 0;
	return charge_link(setup, &demand);
}

void pmemu_bandwidth_charge_flush(struct pmemu_thread *thread,
				  struct pmemu_accounts *flush)
{
	struct pmemu_link *link = pmemu_domain_setup(thread->domain)->link;
	u64 written = thread->accounts.written_lines - thread->written_by_then;
	u64 span_ns = ktime_get_ns() - thread->flushed_at_ns;
	u64 service_ns;

	thread->written_by_then += written;
	thread->flushed_at_ns += span_ns;
	if (!link || READ_ONCE(thread->paused))
		return;

	pmemu_channel_expect_flushes(&link->write);
	/* A flush writes its line back, and epochs have drawn for those they saw. */
	service_ns = pmemu_channel_service_ns(
		&link->write, pmemu_excess(flush->flushed_lines, written));
	/* A queue credits the time since the last report by itself. */
	if (!thread->domain->no_inject)
		span_ns = 0;
	raise_debt(flush,
		   queue_debt_ns(&link->write, service_ns, span_ns, thread),
		   &flush->write_bandwidth_delay_ns);
}
