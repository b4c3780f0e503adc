// SPDX-License-Identifier: GPL-2.0
/*
 * A settlement whose debt is less than its cost wastes the difference, and so slows
 * the program more than its device would. A thread may waste a small share of its
 * time. Beyond that, it leaves a gap after each settlement, which grows with the
 * excess. The calls that follow another most closely, and so owe least, go first.
 */
#include "tools/libpmemu/backoff.h"

#include <sys/param.h>

/* The share of its time that any thread may waste: 0.4%. */
#define IDLE_SHARE 256
/* And one that has debts to place, up to their sum: 3%. */
#define OWING_SHARE 32

#define ONE_SETTLEMENT 256
/* In missless times, and so about 1 us. A dearer one, as in a guest, counts as several. */
#define PLAIN_COST 20
/* But one that an interrupt held up must not use up the free ones. */
#define MOST_WEIGHT 16
/* A start-up's or a lock's few empty settlements in a row leave the gap alone. */
#define FREE_SETTLEMENTS 32
#define SETTLEMENTS_PER_DOUBLING 8
/* Enough where a hypervisor makes a settlement take 10 us. */
#define MOST_DOUBLINGS 16
#define MOST_EXCESS                                                       \
	((FREE_SETTLEMENTS + MOST_DOUBLINGS * SETTLEMENTS_PER_DOUBLING) * \
	 ONE_SETTLEMENT)

/* In missless times, and so some microseconds: a longer one is a debugger's. */
#define WAY_BACK_MOST 32

/* For a thread that is not slowed. */
#define SHORTEST_GAP 128

static u64 gap_for(u32 excess, u64 shortest)
{
	u32 steps = MAX(excess / ONE_SETTLEMENT, FREE_SETTLEMENTS) -
		    FREE_SETTLEMENTS;
	u64 part = shortest * (steps % SETTLEMENTS_PER_DOUBLING) /
		   SETTLEMENTS_PER_DOUBLING;

	return (shortest + part) << steps / SETTLEMENTS_PER_DOUBLING;
}

/* The waste that counts as one settlement. */
static u64 unit_of(u64 cost, u64 missless)
{
	if (!missless || cost <= missless * PLAIN_COST)
		return cost;
	return MAX(missless * PLAIN_COST, cost / MOST_WEIGHT);
}

void backoff_set_gap(struct backoff *backoff,
		     const struct settlement *settlement, u64 end_tick)
{
	u64 taken = end_tick - settlement->start_tick;
	u64 cost = MAX(settlement->cost ?: taken, 1);
	u64 unit = unit_of(cost, settlement->missless);
	u64 debt = settlement->debt, allowed;
	s64 excess;

	/* A thread that was paused, or has only now got a target, begins afresh. */
	if (settlement->missless && !backoff->is_slowed)
		backoff->excess = 0;
	backoff->is_slowed = settlement->missless;

	/* Time asleep must not pay for a burst of waste. */
	allowed = MIN((end_tick - backoff->settled_tick) / IDLE_SHARE,
		      2 * cost);
	if (debt >= cost) {
		allowed += MIN((end_tick - backoff->covered_tick) / OWING_SHARE,
			       debt);
		backoff->covered_tick = end_tick;
	}
	excess = backoff->excess + (s64)(cost - MIN(cost, debt) - allowed) *
					   ONE_SETTLEMENT / (s64)unit;

	backoff->excess = MIN(MAX(excess, 0), MOST_EXCESS);
	backoff->gap = gap_for(backoff->excess,
			       settlement->missless ?: SHORTEST_GAP);
	backoff->nr_looks = 0;
	backoff->blind_calls = 0;
}

/* The way back steps toward its median, which an interrupt on the way does not move. */
void backoff_finish(struct backoff *backoff,
		    const struct settlement *settlement, u64 end_tick)
{
	u64 booked = MAX(settlement->cost, settlement->debt);
	u64 step = backoff->way_back / 16 + 4;

	if (end_tick - settlement->start_tick > booked)
		backoff->way_back = MIN(backoff->way_back + step,
					settlement->missless * WAY_BACK_MOST);
	else
		backoff->way_back -= MIN(step, backoff->way_back);
	backoff->settled_tick = end_tick;
}
