// SPDX-License-Identifier: GPL-2.0
/*
 * Epochs shorten while debt accrues and lengthen while it does not, so that each
 * owes about the same and compute-bound code is hardly ever interrupted.
 */
#include <linux/hash.h>
#include <linux/math64.h>

#include "kmod/delay/pace.h"

#define FIRST_EPOCH_NS (50 * NSEC_PER_USEC)

/* The debt that an epoch aims for: some tens of times an interrupt's cost. */
#define LONE_GOAL_NS (100 * NSEC_PER_USEC)
#define SHARED_GOAL_NS (50 * NSEC_PER_USEC)
/* An epoch grows by at most this share. A waiting thread will soon stall again. */
#define LONE_GROWTH_PCT 100
#define SHARED_GROWTH_PCT 10

static u32 longest_ns(const struct pmemu_domain *domain)
{
	return min_not_zero(READ_ONCE(domain->epochs.max_ns),
			    pmemu_domain_setup(domain)->epoch_max_ns);
}

static void set_length(struct pmemu_thread *thread, u64 ns)
{
	const struct pmemu_domain *domain = thread->domain;
	u32 longest = longest_ns(domain);

	/* With nothing to pay, a short epoch would be cost alone. */
	if (domain->no_inject || ns > longest)
		ns = longest;
	thread->epoch_ns = max_t(u64, ns, READ_ONCE(domain->epochs.min_ns));
}

void pmemu_pace_init(struct pmemu_thread *thread)
{
	set_length(thread, FIRST_EPOCH_NS);
}

static u64 next_length(u64 length_ns, u64 debt_ns, u64 goal_ns,
		       unsigned int growth_pct)
{
	return div64_u64(length_ns * goal_ns,
			 max(debt_ns, goal_ns * 100 / (100 + growth_pct)));
}

/* A wait for a channel is partly for others, who must get equal batches. */
static u64 own_debt_ns(const struct pmemu_tick *tick)
{
	return tick->service_ns ?: tick->debt_ns;
}

/* A load must come in small batches even if it owes nothing, or the latency would jump. */
static u64 weight_ns(const struct pmemu_tick *tick)
{
	return max(own_debt_ns(tick), tick->load_ns);
}

/* Where a reading traps, the part of its cost that no debt covers is an error. */
static bool reads_too_often(const struct pmemu_thread *thread,
			    const struct pmemu_tick *tick)
{
	u64 cost_ns = __this_cpu_read(pmemu_counters.read_cost_ns);

	/* Less user time than that says little about its rate. */
	return tick->user_ns > cost_ns &&
	       own_debt_ns(tick) * thread->epoch_ns < cost_ns * tick->user_ns;
}

void pmemu_pace_tick(struct pmemu_thread *thread, const struct pmemu_tick *tick)
{
	u64 length_ns = thread->epoch_ns, debt_ns = weight_ns(tick);

	if (reads_too_often(thread, tick))
		length_ns = U64_MAX;
	else if (READ_ONCE(thread->domain->nr_threads) <= 1)
		length_ns = next_length(length_ns, debt_ns, LONE_GOAL_NS,
					LONE_GROWTH_PCT);
	else
		length_ns = next_length(length_ns, debt_ns, SHARED_GOAL_NS,
					SHARED_GROWTH_PCT);
	set_length(thread, length_ns);
}

void pmemu_pace_follow(struct pmemu_thread *thread,
		       const struct pmemu_tick *tick)
{
	if (tick->debt_ns)
		set_length(thread, pmemu_scale(tick->busy_ns, LONE_GOAL_NS,
					       weight_ns(tick)));
}

void pmemu_pace_rest(struct pmemu_thread *thread)
{
	set_length(thread, U64_MAX);
}

bool pmemu_pace_is_resting(const struct pmemu_thread *thread)
{
	return thread->epoch_ns >= longest_ns(thread->domain);
}

bool pmemu_pace_spans(const struct pmemu_thread *thread, u64 ns)
{
	return READ_ONCE(thread->domain->epochs.min_ns) < ns &&
	       ns < longest_ns(thread->domain);
}

bool pmemu_pace_may_owe(const struct pmemu_thread *thread, u64 since_ns,
			u64 debt_ns)
{
	return since_ns * LONE_GOAL_NS >= debt_ns * thread->epoch_ns;
}

u64 pmemu_pace_vary(u64 length, u64 now_ns)
{
	return length * 3 / 4 + (length * hash_64(now_ns, 8) >> 9);
}

u64 pmemu_pace_next_ns(const struct pmemu_thread *thread, u64 now_ns)
{
	return pmemu_pace_vary(thread->epoch_ns, now_ns);
}
