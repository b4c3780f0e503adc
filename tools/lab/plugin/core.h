/* SPDX-License-Identifier: GPL-2.0 */
/* One CPU, as far as memory is concerned. Only its own thread touches it. */
#ifndef LAB_PLUGIN_CORE_H
#define LAB_PLUGIN_CORE_H

#include "tools/lab/plugin/cache.h"
#include "tools/lab/plugin/combine.h"
#include "tools/lab/plugin/memory.h"
#include "tools/lab/plugin/stream.h"

/* A level's stall event starts only when the load is known to have missed it. */
#define L1D_LOOKUP_NS 2
#define L2_LOOKUP_NS 7
#define L3_LOOKUP_NS 33

#define L1_LINES 512

/* What waits to retire behind the last load that missed in user mode. */
struct backlog {
	/* The count of stores at which they fill the store buffer. */
	uint64_t full_at;
	/* The count of instructions past which none can enter the core. */
	uint64_t window_end;
	uint64_t stall_ns;
};

struct core {
	/* When it entered user mode; 0 while it is in the kernel. */
	uint64_t user_since;
	/* When an overflow's interrupt will have reached it, or 0. */
	uint64_t interrupt_at;
	/* When its last stall was due to end. */
	uint64_t last_deadline;
	/* When the last line that L2 waits for arrives. */
	uint64_t l2_busy_until;
	struct backlog backlog;
	/* Whether sampling needs its hits. Only the kernel can change that. */
	bool samples_user_hits;
	struct cache cache;
	struct stream streams[NR_STREAMS];
	struct combiner combiner;
	/* The line that the next flush is for, unless its vaddr is 0. */
	struct access announced;
	/* A direct-mapped L1 of physical lines. Only sampling looks at it. */
	uint64_t l1[L1_LINES];
} __attribute__((aligned(128)));

/*
 * For every access in user mode. It has no branch that a hit could mispredict.
 * Returns whether the store buffer has filled.
 */
static inline bool core_retire(struct core *core, volatile __u64 *count,
			       bool store)
{
	uint64_t stores = count[LAB_STORES_RETIRED] + store;

	count[LAB_STORES_RETIRED] = stores;
	if (__builtin_expect(stores != core->backlog.full_at, 1))
		return false;
	if (count[LAB_INSTRUCTIONS] <= core->backlog.window_end)
		count[LAB_BACKLOG_STALL_NS] += core->backlog.stall_ns;
	core->backlog.full_at = UINT64_MAX;
	return true;
}

/* Adds the part of a wait that the earlier ones, which end at *@last, leave uncovered. */
static inline void count_pending(volatile __u64 *count, uint64_t *last,
				 uint64_t from, uint64_t until)
{
	if (from < *last)
		from = *last;
	if (until <= from)
		return;
	*count += rounded_ns(until - from);
	*last = until;
}

/* Reads a line that missed, and returns the ns that it is in flight. */
uint64_t core_fetch(struct core *core, const struct access *access,
		    uint64_t victim);

/*
 * Takes @stream one line further ahead of @access, if it may go. Sets @ns to the
 * line's time in flight, or to 0 if the cache has it.
 */
bool core_prefetch_next(struct core *core, const struct access *access,
			struct stream *stream, uint64_t *ns);

void core_count_late_prefetch(const struct access *access, uint64_t nr_ticks);

/* Without --overlap. Both count what happens, and return when the line is there. */
void core_miss(struct core *core, struct access *access, uint64_t victim);
void core_use_prefetch(struct core *core, const struct access *access);
/* Likewise, for a store that cannot leave the core before @until. */
void core_hold_stores(struct core *core, const struct access *access,
		      uint64_t until);

#endif
