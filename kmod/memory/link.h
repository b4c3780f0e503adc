/* SPDX-License-Identifier: GPL-2.0 */
/* A device's bandwidth, which all threads of one or more targets draw on. */
#ifndef PMEMU_LINK_H
#define PMEMU_LINK_H

#include <linux/atomic.h>
#include <linux/cache.h>
#include <linux/kref.h>
#include <linux/rcupdate.h>

#include "kmod/memory/load.h"

struct pmemu_thread;

/**
 * struct pmemu_wait - what a thread that waits for a channel meets there
 * @waiter: only to be compared, as it may be gone
 * @queue_ns: how long it waits for its batch
 * @latency_ns: what each of its lines takes
 * @share: the part of the channel that it gets, as a ratio
 */
struct pmemu_wait {
	const struct pmemu_thread *waiter;
	u64 queue_ns;
	u32 latency_ns;
	u32 share;
};

/**
 * struct pmemu_channel - one direction: a queue that serves lines at a fixed rate
 * @free_at_ns: when it will have served all that is queued
 * @unused_ns: idle time before then that draws have passed over, and none has used
 * @unused_until_ns: when the last of that ended
 * @kbps: the rate, or 0 for no limit; written under pmemu_mutex
 * @burst_ns: how much idle time it saves up, as a token bucket does
 * @congested_from_ns: since when some thread has always been waiting for it
 * @congested_until_ns: and until when
 * @wait: the recent waiters' mean, and the last one's name
 *
 * The last three take no lock: if two waiters mix their reports, either is about right.
 */
struct pmemu_channel {
	atomic64_t free_at_ns;
	atomic64_t unused_ns;
	s64 unused_until_ns;
	u32 kbps;
	u32 burst_ns;
	u64 congested_from_ns;
	u64 congested_until_ns;
	struct pmemu_wait wait;
} ____cacheline_aligned;

/*
 * Each setup that has it holds a reference, taken and put under pmemu_mutex. Where the
 * device has curves, writes take their turn in the reads' channel too.
 */
struct pmemu_link {
	struct pmemu_channel read;
	struct pmemu_channel write;
	struct pmemu_load load;
	struct kref refs;
	struct rcu_head rcu;
};

struct pmemu_link *pmemu_link_alloc(void);
/* Both take NULL. The last put frees it once no CPU can be drawing on it. */
struct pmemu_link *pmemu_link_get(struct pmemu_link *link);
void pmemu_link_put(struct pmemu_link *link);

/* Under pmemu_mutex. */
void pmemu_channel_set_rate(struct pmemu_channel *channel, u32 kbps);

/* The time that @lines take at @kbps; 0 with no limit. */
u64 pmemu_transfer_ns(u64 lines, u32 kbps);
/* The time that they occupy the channel. */
u64 pmemu_channel_service_ns(const struct pmemu_channel *channel, u64 lines);

/*
 * Queues work that arrived during the last @span_ns, and returns how long from
 * now it will take. From any context.
 */
u64 pmemu_channel_draw(struct pmemu_channel *channel, u64 service_ns,
		       u64 span_ns);

/* Of a batch that takes @service_ns, and came during @span_ns. From any context. */
void pmemu_channel_report(struct pmemu_channel *channel,
			  const struct pmemu_wait *wait, u64 service_ns,
			  u64 span_ns);

/* How long the present congestion is known to last in all, or 0 and no @wait. */
u64 pmemu_channel_congested_ns(const struct pmemu_channel *channel,
			       struct pmemu_wait *wait);

/*
 * For a limit that is not kept to: *@busy_until_ns is its queue, in which nobody
 * waits. Adds work that arrived during the last @span_ns, from a thread that will
 * now spin for @delay_ns. Returns the part of it that finds no room. From any context.
 */
u64 pmemu_overload_ns(atomic64_t *busy_until_ns, u64 service_ns, u64 span_ns,
		      u64 delay_ns);

/* Lets the channel save up enough to take flushes that are reported late. */
void pmemu_channel_expect_flushes(struct pmemu_channel *channel);

#endif
