// SPDX-License-Identifier: GPL-2.0
/*
 * A token bucket kept as one time stamp, so that a draw is a single atomic
 * exchange. Threads are served in the order in which they draw, and draw batches
 * of about the same size (see pace.c), so they share a channel fairly.
 */
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "arch/arith.h"
#include "arch/device.h"
#include "kmod/delay/link.h"

/* Covers the time between a thread's wait and its next access. */
#define BURST_NS (50 * NSEC_PER_USEC)
#define FLUSH_BURST_NS (1 * NSEC_PER_MSEC)
/* A thread drops what it owes beyond this, so a longer queue is never served. */
#define QUEUE_MAX_NS (10 * NSEC_PER_SEC)

struct pmemu_link *pmemu_link_alloc(void)
{
	struct pmemu_link *link = kzalloc(sizeof(*link), GFP_KERNEL);

	if (!link)
		return NULL;
	link->read.burst_ns = BURST_NS;
	link->write.burst_ns = BURST_NS;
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

u64 pmemu_channel_draw(struct pmemu_channel *channel, u64 service_ns,
		       u64 span_ns)
{
	s64 now_ns, earliest_ns, before_ns, after_ns;

	if (!service_ns)
		return 0;
	now_ns = ktime_get_mono_fast_ns();
	earliest_ns = now_ns - span_ns - READ_ONCE(channel->burst_ns);
	before_ns = atomic64_read(&channel->free_at_ns);
	do {
		after_ns = max(before_ns, earliest_ns) + service_ns;
	} while (!atomic64_try_cmpxchg(&channel->free_at_ns, &before_ns,
				       min_t(s64, after_ns,
					     now_ns + QUEUE_MAX_NS)));
	return max_t(s64, after_ns - now_ns, 0);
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
