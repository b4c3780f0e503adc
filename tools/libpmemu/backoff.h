/* SPDX-License-Identifier: GPL-2.0 */
/* Which of a thread's settlements are worth their cost. Times are in ticks of the TSC. */
#ifndef LIBPMEMU_BACKOFF_H
#define LIBPMEMU_BACKOFF_H

#include "types.h"

/* Once a gap has held this many calls, only every such call of a lock reads the TSC. */
#define BACKOFF_CALLS_PER_LOOK 8

struct backoff {
	/* Calls of locks to skip before the next look at the TSC. */
	u32 blind_calls;
	/* Looks that have skipped since the last settlement. */
	u32 nr_looks;
	/* Calls are skipped for this long after the last settlement ended. */
	u64 gap;
	u64 settled_tick;
	/* When the last one ended whose debt covered its cost. */
	u64 covered_tick;
	/* The part of a settlement that comes after the module's own. */
	u64 way_back;
	/* Waste beyond what is allowed, in 256ths of a settlement. */
	u32 excess;
	/* The module answered the last one. */
	bool is_slowed;
};

/* The last three are the module's answer: see uapi/pmemu_settle.h. With none they are 0. */
struct settlement {
	u64 start_tick;
	u64 debt, cost, missless;
};

static inline bool backoff_skips_blindly(struct backoff *backoff)
{
	if (!backoff->blind_calls)
		return false;
	/* A signal handler may have taken the last one meanwhile. */
	backoff->blind_calls = (backoff->blind_calls - 1) %
			       BACKOFF_CALLS_PER_LOOK;
	return true;
}

static inline bool backoff_skips(struct backoff *backoff, u64 now_tick)
{
	if (now_tick - backoff->settled_tick >= backoff->gap)
		return false;
	if (++backoff->nr_looks >= BACKOFF_CALLS_PER_LOOK)
		backoff->blind_calls = BACKOFF_CALLS_PER_LOOK - 1;
	return true;
}

#pragma GCC visibility push(hidden)

/* After a settlement, in this order. The first is part of the way back. */
void backoff_set_gap(struct backoff *backoff,
		     const struct settlement *settlement, u64 end_tick);
void backoff_finish(struct backoff *backoff,
		    const struct settlement *settlement, u64 end_tick);

#pragma GCC visibility pop

#endif
