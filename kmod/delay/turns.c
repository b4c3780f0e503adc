// SPDX-License-Identifier: GPL-2.0
#include <linux/hash.h>

#include "kmod/delay/epoch.h"
#include "kmod/delay/turns.h"

/* Samples cost up to 1% of a thread's own time. Debt covers the cost of more. */
#define INTERVAL_NS NSEC_PER_MSEC
#define DEBT_PER_SAMPLE_NS (100 * NSEC_PER_USEC)
/* An interval this many times too long or short means a new phase. */
#define FAR_OFF 8
#define PERIOD_MAX (1U << 24)
/* A kind with few samples and such a stake is sampled this much more often, for a while. */
#define URGENT_STAKE_NS NSEC_PER_MSEC
#define HASTE 8
#define HASTY_MAX 256

/* A turn costs a few samples. They are short at first, while little is known. */
#define TURN_MIN_NS (200 * NSEC_PER_USEC)
#define TURN_MAX_NS (8 * NSEC_PER_MSEC)
#define TURNS_PER_LIFE 16
/* The worker interrupts this CPU to disable one event, and to enable the next. */
#define INTERRUPTS_PER_TURN 2
/* A turn that has had no sample by then is of no use. */
#define INTERVALS_TO_FIRST 2
/* A backlog below this share of the thread's time can wait, up to a limit. */
#define LIFE_PER_BACKLOG 64
#define BACKLOG_MAX_NS (4 * NSEC_PER_MSEC)

static u64 run_ns(const struct pmemu_thread *thread, u64 now_ns)
{
	return thread->accounts.run_ns + thread->pending_run_ns +
	       pmemu_excess(now_ns, __this_cpu_read(pmemu_counters.read_at_ns));
}

static u64 own_ns(const struct pmemu_thread *thread, u64 now_ns)
{
	return pmemu_excess(run_ns(thread, now_ns),
			    thread->accounts.paid_ns +
				    thread->accounts.overhead_ns);
}

/* Most sampled stores are hits, so a program's first writes could pass with none seen. */
static bool is_urgent(const struct pmemu_sampling *sampling,
		      unsigned int source)
{
	unsigned int access;

	if (sampling->nr_hasty >= HASTY_MAX)
		return false;
	for (access = 0; access < PMEMU_NR_ACCESSES; access++)
		if (pmemu_sampler_source_for(access) == source &&
		    sampling->shares.of[access].nr_samples <
			    PMEMU_FEW_SAMPLES &&
		    sampling->stake_ns[access] > URGENT_STAKE_NS)
			return true;
	return false;
}

/* By its whole life: a rate that followed the last samples would bias the next. */
static u64 interval_ns(const struct pmemu_thread *thread, u64 own_ns)
{
	if (thread->domain->no_inject)
		return INTERVAL_NS;
	return min_t(u64, INTERVAL_NS,
		     pmemu_scale(DEBT_PER_SAMPLE_NS, own_ns + INTERVAL_NS,
				 thread->accounts.computed_ns + 1));
}

/* From a half to one and a half times the mean, so that no loop keeps step with it. */
static u32 next_period(const struct pmemu_sampling *sampling,
		       unsigned int source, u64 now_ns)
{
	u64 mean = max_t(u32, sampling->period[source], 2 * PMEMU_PERIOD_MIN);

	return mean / 2 + (mean * hash_64(now_ns, 16) >> 16);
}

static void adapt_period(u32 *period, u64 took_ns, u64 goal_ns)
{
	u64 mean = max_t(u32, *period, 2 * PMEMU_PERIOD_MIN);

	if (took_ns * FAR_OFF < goal_ns)
		mean *= FAR_OFF / 2;
	else if (took_ns < goal_ns)
		mean += mean / 8;
	else if (took_ns < goal_ns * FAR_OFF)
		mean -= mean / 9;
	else
		mean /= FAR_OFF;
	*period = min_t(u64, mean, PERIOD_MAX);
}

/* The source with most to speak for, of those that are, or are not, @current_one. */
static unsigned int neediest(const struct pmemu_sampling *sampling,
			     unsigned int current_one, bool is_current,
			     u64 least_ns)
{
	unsigned int access, found = PMEMU_NO_SOURCE;

	for (access = 0; access < PMEMU_NR_ACCESSES; access++) {
		u64 backlog_ns = sampling->shares.of[access].backlog_ns;
		unsigned int source = pmemu_sampler_source_for(access);

		if (source != PMEMU_NO_SOURCE &&
		    (source == current_one) == is_current &&
		    backlog_ns > least_ns) {
			least_ns = backlog_ns;
			found = source;
		}
	}
	return found;
}

static void pass_turn(struct pmemu_thread *thread, unsigned int source,
		      u64 now_ns)
{
	struct pmemu_sampling *sampling = pmemu_thread_sampling(thread);
	u32 unseen = pmemu_sampler_awaited() & ~sampling->seen_in_turn;
	unsigned int access;

	/* What it did earlier is over, and would go on claiming turns. */
	for (access = 0; access < PMEMU_NR_ACCESSES; access++)
		if (unseen & BIT(access))
			sampling->shares.of[access].backlog_ns /= FAR_OFF;
	sampling->seen_in_turn = 0;
	sampling->turn_began_ns = run_ns(thread, now_ns);
	sampling->armed_at_ns = own_ns(thread, now_ns);
	pmemu_sampler_pass_turn(source, next_period(sampling, source, now_ns));
	pmemu_epoch_book_reading(
		thread,
		INTERRUPTS_PER_TURN *
			pmemu_thread_calibration(thread)->interrupt_cost_ns);
}

static void arm(struct pmemu_thread *thread, unsigned int source, u64 now_ns)
{
	struct pmemu_sampling *sampling = pmemu_thread_sampling(thread);

	sampling->armed_at_ns = own_ns(thread, now_ns);
	pmemu_sampler_arm(next_period(sampling, source, now_ns));
}

void pmemu_turns_sampled(struct pmemu_thread *thread,
			 const struct pmemu_sample *sample, u64 now_ns)
{
	struct pmemu_sampling *sampling = pmemu_thread_sampling(thread);
	u64 own = own_ns(thread, now_ns);
	u64 goal_ns = interval_ns(thread, own);

	sampling->seen_in_turn |= sample->accesses;
	if (is_urgent(sampling, sample->source)) {
		sampling->nr_hasty++;
		goal_ns = min_t(u64, goal_ns, INTERVAL_NS / HASTE);
	}
	adapt_period(&sampling->period[sample->source],
		     pmemu_excess(own, sampling->armed_at_ns), goal_ns);
	if (sample->source == pmemu_sampler_source())
		arm(thread, sample->source, now_ns);
}

/* Whether the source's events have become rare, or it has lost its counter. */
static bool is_overdue(struct pmemu_thread *thread, u64 now_ns)
{
	const struct pmemu_sampling *sampling = pmemu_thread_sampling(thread);
	u32 awaited = pmemu_sampler_awaited();
	u64 own = own_ns(thread, now_ns);
	u32 intervals = awaited & sampling->seen_in_turn ? FAR_OFF :
							   INTERVALS_TO_FIRST;

	return !awaited || own > sampling->armed_at_ns +
					   intervals * interval_ns(thread, own);
}

void pmemu_turns_tick(struct pmemu_thread *thread, u64 now_ns)
{
	struct pmemu_sampling *sampling = pmemu_thread_sampling(thread);
	u64 life_ns = run_ns(thread, now_ns);
	u64 least_ns = min_t(u64, life_ns / LIFE_PER_BACKLOG, BACKLOG_MAX_NS);
	u64 turn_ns = pmemu_excess(life_ns, sampling->turn_began_ns);
	unsigned int source = pmemu_sampler_source(), next;

	if (source == PMEMU_NO_SOURCE)
		return;
	if (!pmemu_sampler_awaited())
		arm(thread, source, now_ns);
	if (turn_ns < TURN_MIN_NS)
		return;

	next = neediest(sampling, source, false, least_ns);
	if (is_overdue(thread, now_ns)) {
		sampling->period[source] /= FAR_OFF;
		if (next == PMEMU_NO_SOURCE)
			next = neediest(sampling, source, true, least_ns);
	} else if (turn_ns <
		   min_t(u64, life_ns / TURNS_PER_LIFE, TURN_MAX_NS)) {
		return;
	}
	if (next != PMEMU_NO_SOURCE)
		pass_turn(thread, next, now_ns);
}
