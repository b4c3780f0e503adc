// SPDX-License-Identifier: GPL-2.0
/*
 * A token bucket kept as a time stamp, so that a draw takes no lock. Threads are
 * served in the order in which they draw, and draw batches of about the same size
 * (see pace.c), so they share a channel fairly.
 */
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "arch/arith.h"
#include "arch/device.h"
#include "kmod/memory/link.h"

/* Covers the time between a thread's wait and its next access. */
#define BURST_NS (50 * NSEC_PER_USEC)
#define FLUSH_BURST_NS (1 * NSEC_PER_MSEC)
/* As much as the longest of the usual epochs could use. */
#define UNUSED_MAX_NS (PMEMU_EPOCH_DEFAULT_MAX_NS / 4 * 5)
/* A thread drops what it owes beyond this, so a longer queue is never served. */
#define QUEUE_MAX_NS (10 * NSEC_PER_SEC)

struct pmemu_link *pmemu_link_alloc(void)
{
	struct pmemu_link *link = kzalloc(sizeof(*link), GFP_KERNEL);

	if (!link)
		return NULL;
	link->read.burst_ns = BURST_NS;
	link->write.burst_ns = BURST_NS;
	pmemu_load_init(&link->load);
	kref_init(&link->refs);
	return link;
}

struct pmemu_link *pmemu_link_get(struct pmemu_link *link)
{
	if (link)
		kref_get(&link->refs);
	return link;
}

static void release(struct kref *refs)
{
	struct pmemu_link *link = container_of(refs, struct pmemu_link, refs);

	kfree_rcu(link, rcu);
}

void pmemu_link_put(struct pmemu_link *link)
{
	if (link)
		kref_put(&link->refs, release);
}

void pmemu_channel_set_rate(struct pmemu_channel *channel, u32 kbps)
{
	if (channel->kbps == kbps)
		return;
	WRITE_ONCE(channel->kbps, kbps);
	/* What the waiters met at the old rate no longer holds. */
	WRITE_ONCE(channel->congested_until_ns, 0);
}

u64 pmemu_transfer_ns(u64 lines, u32 kbps)
{
	if (!kbps || !lines)
		return 0;
	/* A kB/s is a byte in a millisecond. */
	return pmemu_scale(lines, PMEMU_LINE_BYTES * NSEC_PER_MSEC, kbps);
}

u64 pmemu_channel_service_ns(const struct pmemu_channel *channel, u64 lines)
{
	return pmemu_transfer_ns(lines, READ_ONCE(channel->kbps));
}

/*
 * A short epoch's draw passes over the idle time before it, in which a long epoch that
 * is still open had its lines served. If two CPUs race, a little more or less is kept.
 */
static void keep_unused(struct pmemu_channel *channel, s64 from_ns,
			s64 until_ns)
{
	WRITE_ONCE(channel->unused_until_ns, until_ns);
	if (atomic64_add_return(until_ns - from_ns, &channel->unused_ns) >
	    UNUSED_MAX_NS)
		atomic64_set(&channel->unused_ns, UNUSED_MAX_NS);
}

/* Returns how much of @service_ns fits into such time after @earliest_ns. */
static u64 take_unused(struct pmemu_channel *channel, s64 service_ns,
		       s64 earliest_ns)
{
	s64 within_ns = READ_ONCE(channel->unused_until_ns) - earliest_ns;
	s64 taken_ns = min3(service_ns, within_ns,
			    atomic64_read(&channel->unused_ns));

	if (taken_ns <= 0)
		return 0;
	atomic64_sub(taken_ns, &channel->unused_ns);
	return taken_ns;
}

u64 pmemu_channel_draw(struct pmemu_channel *channel, u64 service_ns,
		       u64 span_ns)
{
	s64 now_ns, earliest_ns, before_ns, after_ns;

	if (!service_ns)
		return 0;
	now_ns = ktime_get_mono_fast_ns();
	earliest_ns = now_ns - span_ns - READ_ONCE(channel->burst_ns);
	service_ns -= take_unused(channel, service_ns, earliest_ns);
	before_ns = atomic64_read(&channel->free_at_ns);
	do {
		after_ns = max(before_ns, earliest_ns) + service_ns;
	} while (!atomic64_try_cmpxchg(&channel->free_at_ns, &before_ns,
				       min_t(s64, after_ns,
					     now_ns + QUEUE_MAX_NS)));
	if (before_ns < earliest_ns)
		keep_unused(channel, before_ns, earliest_ns);
	return max_t(s64, after_ns - now_ns, 0);
}

/* A small batch says little, as it may have waited for a large one. */
static u64 blend(u64 old, u64 new, u64 service_ns)
{
	u64 whole_ns = pmemu_add_saturating(service_ns, BURST_NS);

	return pmemu_scale(old, BURST_NS, whole_ns) +
	       pmemu_scale(new, service_ns, whole_ns);
}

void pmemu_channel_report(struct pmemu_channel *channel,
			  const struct pmemu_wait *wait, u64 service_ns,
			  u64 span_ns)
{
	u64 now_ns = ktime_get_mono_fast_ns();
	/* The next batch is due once the thread has waited, and has run again. */
	u64 until_ns = now_ns + min_t(u64, wait->queue_ns, QUEUE_MAX_NS) +
		       2 * span_ns + BURST_NS;
	struct pmemu_wait mean;
	u64 share, in_flight;

	if (!pmemu_channel_congested_ns(channel, &mean)) {
		WRITE_ONCE(channel->congested_from_ns, now_ns);
		mean = *wait;
	}
	/* Latency and share are reciprocal, so it is their product that has a mean. */
	share = blend(mean.share, wait->share, service_ns);
	in_flight = blend((u64)mean.latency_ns * mean.share,
			  (u64)wait->latency_ns * wait->share, service_ns);
	WRITE_ONCE(channel->wait.waiter, wait->waiter);
	WRITE_ONCE(channel->wait.queue_ns,
		   blend(mean.queue_ns, wait->queue_ns, service_ns));
	WRITE_ONCE(channel->wait.latency_ns,
		   min_t(u64, pmemu_scale(in_flight, 1, share), U32_MAX));
	WRITE_ONCE(channel->wait.share, share);
	/* Pairs with the load below, so that no earlier congestion's figures are taken. */
	if (until_ns > READ_ONCE(channel->congested_until_ns))
		smp_store_release(&channel->congested_until_ns, until_ns);
}

u64 pmemu_channel_congested_ns(const struct pmemu_channel *channel,
			       struct pmemu_wait *wait)
{
	/* Pairs with the store above. */
	u64 until_ns = smp_load_acquire(&channel->congested_until_ns);

	if (until_ns <= ktime_get_mono_fast_ns())
		return 0;
	wait->waiter = READ_ONCE(channel->wait.waiter);
	wait->queue_ns = READ_ONCE(channel->wait.queue_ns);
	wait->latency_ns = READ_ONCE(channel->wait.latency_ns);
	wait->share = READ_ONCE(channel->wait.share);
	return pmemu_excess(until_ns, READ_ONCE(channel->congested_from_ns));
}

u64 pmemu_overload_ns(atomic64_t *busy_until_ns, u64 service_ns, u64 span_ns,
		      u64 delay_ns)
{
	s64 now_ns = ktime_get_mono_fast_ns();
	s64 earliest_ns = now_ns - span_ns - BURST_NS;
	s64 due_ns = now_ns + delay_ns;
	s64 before_ns = atomic64_read(busy_until_ns), after_ns;

	do {
		after_ns = max(before_ns, earliest_ns) + service_ns;
	} while (!atomic64_try_cmpxchg(busy_until_ns, &before_ns,
				       max(min(after_ns, due_ns), before_ns)));
	return clamp_t(s64, after_ns - due_ns, 0, service_ns);
}

void pmemu_channel_expect_flushes(struct pmemu_channel *channel)
{
	WRITE_ONCE(channel->burst_ns, FLUSH_BURST_NS);
}
