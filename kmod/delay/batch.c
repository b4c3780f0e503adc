// SPDX-License-Identifier: GPL-2.0
/* What the write bandwidth costs a batch of flushes that a program reports. */
#include <linux/ktime.h>

#include "kmod/delay/batch.h"
#include "kmod/delay/queue.h"

/* A core's fill buffers. */
#define FLUSHES_IN_FLIGHT 12
/* libpmemu reports twice as often, so the rest of a longer time was idle. */
#define BATCH_SPAN_MAX_NS NSEC_PER_MSEC

/**
 * struct batch - one report of flushes
 * @channel: that of writes
 * @service_ns: the time that all its lines take there
 * @span_ns: the time in which they came
 * @nr_waits: how often the thread would have waited for those that no epoch saw
 * @latency_ns: what it has taken for each of those
 */
struct batch {
	struct pmemu_channel *channel;
	u64 service_ns;
	u64 span_ns;
	u64 nr_waits;
	u32 latency_ns;
};

/* The debt for a batch that would wait for @queue_ns behind the others'. */
static u64 batch_debt_ns(const struct pmemu_thread *thread,
			 const struct batch *batch, u64 queue_ns)
{
	u32 share = share_of_channel(batch->service_ns, batch->span_ns);
	struct pmemu_wait wait;

	if (pmemu_channel_congested_ns(batch->channel, &wait) &&
	    wait.waiter != thread && share < wait.share / 2)
		return max(batch->nr_waits * pmemu_excess(wait.latency_ns,
							  batch->latency_ns),
			   pmemu_excess(queue_ns, 2 * wait.queue_ns));
	if (batch->nr_waits < BATCH_MIN_LINES || thread->domain->no_inject)
		return queue_ns;
	wait = (struct pmemu_wait){
		.waiter = thread,
		.queue_ns = pmemu_accounts_owed_ns(&thread->accounts) +
			    queue_ns,
		.latency_ns = min_t(
			u64, batch->latency_ns + queue_ns / batch->nr_waits,
			U32_MAX),
		.share = share_of_channel(batch->service_ns,
					  max(batch->span_ns, queue_ns)),
	};
	pmemu_channel_report(batch->channel, &wait, batch->service_ns,
			     batch->span_ns / 2);
	return queue_ns;
}

void pmemu_batch_charge(struct pmemu_thread *thread,
			struct pmemu_accounts *flush, u64 transfers)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);
	u64 block_lines = pmemu_device_block_lines(&setup->device);
	u64 lines = flush->flushed_lines, drawn = thread->drawn_lines;
	/* Epochs see only a slow fraction's share of the flushes. */
	u64 evicted = pmemu_excess(
		thread->deferred_lines,
		lines * pmemu_device_slow_bp(&setup->device) / PMEMU_WHOLE_BP);
	u32 span_us = ktime_to_us(ktime_get()) - thread->flushed_at_us;
	u64 span_ns = (u64)span_us * NSEC_PER_USEC;
	struct batch batch;
	u64 queue_ns;

	thread->drawn_lines = 0;
	thread->deferred_lines = 0;
	thread->is_flushing = true;
	thread->flushed_at_us += span_us;
	if (!setup->link || READ_ONCE(thread->paused))
		return;

	/* A line that merges into a block still takes its own bandwidth, and none more than a block. */
	transfers = clamp(transfers, lines, lines * block_lines) +
		    evicted * block_lines;
	batch = (struct batch){
		.channel = &setup->link->write,
		.service_ns = pmemu_channel_service_ns(&setup->link->write,
						       transfers),
		.span_ns = min_t(u64, span_ns, BATCH_SPAN_MAX_NS),
		.nr_waits = pmemu_scale(max(flush->drains,
					    lines / FLUSHES_IN_FLIGHT),
					pmemu_excess(lines, drawn), lines),
		.latency_ns = setup->device.flush_latency_ns,
	};
	pmemu_channel_expect_flushes(batch.channel);
	/*
	 * A flush writes its line back, and epochs have drawn for those they saw. A queue
	 * credits the time since the last report by itself.
	 */
	queue_ns = queue_debt_ns(
		batch.channel,
		pmemu_channel_service_ns(batch.channel,
					 pmemu_excess(transfers, drawn)),
		thread->domain->no_inject ? span_ns : 0, thread);
	if (queue_ns)
		raise_debt(flush, batch_debt_ns(thread, &batch, queue_ns),
			   &flush->write_bandwidth_delay_ns);
}
