// SPDX-License-Identifier: GPL-2.0
/*
 * A queue serves whole epochs, and a real device single lines. That comes to the same
 * for threads that load it alike. A much lighter one would wait behind their batches,
 * so it is charged the latency that their lines meet, and they wait for its lines.
 */
#include "arch/arith.h"
#include "arch/curves.h"
#include "arch/slice.h"
#include "arch/traffic.h"
#include "arch/unified.h"
#include "kmod/delay/bandwidth.h"
#include "kmod/delay/queue.h"
#include "uapi/pmemu_flush.h"

/* So long that nothing hides it: the delay then counts the waits that came in turn. */
#define PROBE_LATENCY_NS PMEMU_LATENCY_MAX_NS

/**
 * struct demand - one epoch, as the model sees it
 * @thread: whose it is
 * @device: of its tier
 * @counts: what it counted
 * @calibration: of the memory that served it
 * @epoch: its accounts, with the debt so far
 * @latencies: the device's, or more where it is loaded
 */
struct demand {
	const struct pmemu_thread *thread;
	const struct pmemu_device *device;
	const struct pmemu_counts *counts;
	const struct pmemu_calibration *calibration;
	struct pmemu_accounts *epoch;
	struct pmemu_latencies latencies;
};

/* The part of an epoch that concerns one channel. */
struct flow {
	struct pmemu_channel *channel;
	u64 lines;
	/* What they take of it, in units of a line. */
	u64 transfers;
	bool is_write;
	u64 *delay_ns;
};

static u64 busy_ns(const struct demand *demand)
{
	return pmemu_slice_span_ns(demand->counts);
}

static u64 model_ns(const struct demand *demand,
		    struct pmemu_latencies latencies, struct pmemu_delay *delay)
{
	const struct pmemu_setup *setup =
		pmemu_domain_setup(demand->thread->domain);

	return pmemu_model_delay_at_ns(setup->budget.model, demand->counts,
				       demand->device, latencies,
				       demand->calibration, delay);
}

/* Those that a core waits for. A write-back only goes along with one of them. */
static u64 lines_in_flight(const struct demand *demand)
{
	return demand->epoch->read_lines +
	       demand->counts->signal[PMEMU_SIGNAL_NT_LINES];
}

/* The latency at which the model would have given the debt that the epoch has. */
static u64 implied_latency_ns(const struct demand *demand)
{
	const struct pmemu_calibration *calibration = demand->calibration;
	const struct pmemu_latencies probe = { .read_ns = PROBE_LATENCY_NS };
	u64 waits_ns, own_ns = demand->counts->busy_ps / PS_PER_NS;
	struct pmemu_delay delay;

	/* Not every model knows that a stream has only so many lines in flight. */
	waits_ns =
		max(model_ns(demand, probe, &delay),
		    pmemu_scale(lines_in_flight(demand), 100 * PROBE_LATENCY_NS,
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

/* Of the misses, only those that evict a dirty line wait for a write. */
static u64 latency_of_flow_ns(const struct demand *demand,
			      const struct flow *flow)
{
	u64 read_ns = max_t(u64, demand->latencies.read_ns,
			    demand->calibration->dram_latency_ps / PS_PER_NS);
	u64 beyond_ns = pmemu_excess(implied_latency_ns(demand), read_ns);

	if (flow->is_write)
		beyond_ns = pmemu_scale(
			beyond_ns, max(lines_in_flight(demand), flow->lines),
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
	u64 service_ns = pmemu_channel_service_ns(flow->channel,
						  flow->transfers);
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
		       const struct pmemu_device *device, struct demand *demand,
		       struct pmemu_transfers transfers)
{
	struct pmemu_accounts *epoch = demand->epoch;
	u64 written = device->write_kbps ? transfers.written : 0;
	u64 lines = transfers.read + written;
	struct pmemu_delay delay;
	u32 rise_ns;

	/* Where nobody waits, the rate is DRAM's and says nothing of the device. */
	if (demand->thread->domain->no_inject)
		return pmemu_lines_as_reads(
			lines, pmemu_curves_line_cost(
				       &device->curves,
				       pmemu_read_bp(transfers.read, lines)));

	rise_ns = pmemu_load_add(link, device, transfers.read, written,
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

/* A report is overdue beyond these. */
#define DEFERRED_MAX_LINES (2 * PMEMU_FLUSH_BATCH_LINES)
static_assert(DEFERRED_MAX_LINES <= U16_MAX);

/*
 * Write-backs may be flushes, which share blocks. So a thread that reports those draws
 * a line for each, and the rest at its next report, or once that is overdue.
 */
static void defer_flushes(struct pmemu_thread *thread,
			  const struct demand *demand,
			  struct pmemu_transfers *transfers)
{
	u64 rest_of_block = pmemu_device_block_lines(demand->device) - 1;
	u64 written_back = demand->counts->written_lines;

	thread->is_flushing &= thread->deferred_lines + written_back <=
			       DEFERRED_MAX_LINES;
	if (thread->is_flushing) {
		thread->deferred_lines += written_back;
		transfers->written -= written_back * rest_of_block;
	} else {
		transfers->written += thread->deferred_lines * rest_of_block;
		thread->deferred_lines = 0;
	}
	thread->drawn_lines =
		min_t(u64, thread->drawn_lines + transfers->written, U32_MAX);
}

static void charge_link(struct pmemu_link *link, struct demand *demand,
			struct pmemu_transfers transfers,
			struct pmemu_tick *tick)
{
	struct pmemu_accounts *epoch = demand->epoch;
	const struct pmemu_device *device = demand->device;
	struct flow reads = {
		.channel = &link->read,
		.lines = epoch->read_lines,
		.transfers = transfers.read,
		.delay_ns = &epoch->read_bandwidth_delay_ns,
	};
	const struct flow writes = {
		.channel = &link->write,
		.lines = epoch->written_lines,
		.transfers = transfers.written,
		.is_write = true,
		.delay_ns = &epoch->write_bandwidth_delay_ns,
	};
	u64 read_ns;

	if (pmemu_device_has_curves(device)) {
		if (device->write_kbps)
			reads.lines += writes.lines;
		reads.transfers = charge_load(link, device, demand, transfers);
		if (pmemu_curves_climb(&device->curves))
			tick->load_ns = pmemu_channel_service_ns(
				reads.channel, reads.transfers);
	}
	read_ns = charge_flow(demand, &reads);
	tick->service_ns = max(read_ns, charge_flow(demand, &writes));
}

void pmemu_bandwidth_charge_epoch(struct pmemu_thread *thread,
				  unsigned int tier,
				  const struct pmemu_counts *counts,
				  const struct pmemu_calibration *calibration,
				  struct pmemu_accounts *epoch,
				  struct pmemu_tick *tick)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);
	const struct pmemu_device *device = pmemu_setup_tier(setup, tier);
	struct pmemu_link *link = tier ? setup->second_link : setup->link;
	struct demand demand = {
		.thread = thread,
		.device = device,
		.counts = counts,
		.calibration = calibration,
		.epoch = epoch,
		.latencies = pmemu_device_latencies(device),
	};
	struct pmemu_transfers transfers;

	/* A thread that has left cannot wait, and must not make others. */
	if (!link || pmemu_thread_has_left(thread))
		return;
	transfers = pmemu_traffic_transfers(device, epoch->read_lines,
					    counts->written_lines, counts,
					    calibration);
	/* A program's flushes are the first tier's. */
	if (!tier)
		defer_flushes(thread, &demand, &transfers);
	charge_link(link, &demand, transfers, tick);
}
