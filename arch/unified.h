/* SPDX-License-Identifier: GPL-2.0 */
/* What the default model wants counted, and the constants that it has by itself. */
#ifndef PMEMU_ARCH_UNIFIED_H
#define PMEMU_ARCH_UNIFIED_H

#include "arch/model.h"

/* Either tells how many lines came from memory. */
#define PMEMU_LINE_SIGNALS (PMEMU_SIGNAL(READ_LINES) | PMEMU_SIGNAL(PREFETCHES))

#define PMEMU_UNIFIED_SIGNALS                                                 \
	(PMEMU_CYCLE_SIGNALS | PMEMU_LINE_SIGNALS | PMEMU_SIGNAL(L3_MISSES) | \
	 PMEMU_SIGNAL(INSTRUCTIONS))

/* In the order of their worth. The model does without any but the first. */
enum pmemu_rank {
	/* L3 stalls, or else misses. */
	PMEMU_RANK_LOADS,
	/* The cycles that tell how far those misses overlap. */
	PMEMU_RANK_OVERLAP,
	PMEMU_RANK_STORES,
	PMEMU_RANK_LINES,
	PMEMU_RANK_LATE_PREFETCHES,
	PMEMU_RANK_HIDDEN_MISSES,
	/* These tell late prefetches from hits in L3. */
	PMEMU_RANK_L2_STALLS,
	PMEMU_NR_RANKS
};

/* Masks of BIT(enum pmemu_signal), each of use only as a whole. 0 where there is none. */
struct pmemu_ranking {
	u32 signals[PMEMU_NR_RANKS];
};

/* The fewest of @usable that count the lines of all memory. */
static inline u32 pmemu_unified_lines(u32 usable)
{
	return usable & PMEMU_SIGNAL(PREFETCHES) ?: PMEMU_SIGNAL(READ_LINES);
}

/* Of a CPU that has @of_cpu, of which @usable work. @lines would count its lines. */
struct pmemu_ranking pmemu_unified_rank(u32 of_cpu, u32 usable, u32 lines);

/* All that it would read, were there counters enough. 0 if it cannot work. */
u32 pmemu_unified_signals(u32 of_cpu, u32 usable);

/* @known, with the model's own in place of those that are not. */
struct pmemu_constants pmemu_unified_constants(struct pmemu_constants known);

#endif
