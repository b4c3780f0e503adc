/* SPDX-License-Identifier: GPL-2.0 */
/* Chooses the model and the signals that a target gets, of the few counters there are. */
#ifndef PMEMU_ARCH_BUDGET_H
#define PMEMU_ARCH_BUDGET_H

#include "arch/model.h"
#include "arch/needs.h"
#include "arch/refusal.h"

/* Either bounds a thread's write-backs, but only the first comes near them. */
#define PMEMU_WRITE_BOUNDS (PMEMU_SIGNAL(DIRTY_LINES) | PMEMU_SIGNAL(STORES))

/**
 * struct pmemu_supply - what the machine can count now
 * @signals: a mask of BIT(enum pmemu_signal): those that every core has
 * @has_published_fit: as in the CPU's table
 * @stalls_overlap: as in the table of any of its cores
 * @has_far_memory: there are several memory nodes
 * @far_part: the part of far fills that is worth a counter of its own, or 0
 * @writes_are_by_home: the uncore counts a write at the memory that takes it
 * @taken: the other targets' signals
 * @has_sessions: counting sessions hold counters too
 * @check: 0 if these signals can be counted beside all other users, else a refusal
 * @fits_without_sessions: whether the counters would hold them with no other user
 * @start_uncore: returns whether the uncore now counts write-backs
 */
struct pmemu_supply {
	u32 signals;
	bool has_published_fit;
	bool stalls_overlap;
	bool has_far_memory;
	u32 far_part;
	bool writes_are_by_home;
	struct pmemu_needs taken;
	bool has_sessions;

	int (*check)(struct pmemu_needs needs, struct pmemu_refusal *why);
	bool (*fits_without_sessions)(struct pmemu_needs needs);
	bool (*start_uncore)(void);
};

/**
 * struct pmemu_wish - what a target asks for, besides its device
 * @model: may be PMEMU_MODEL_DEFAULT
 * @calibration: of its memory
 * @second: the device of its second tier, of which nothing is left out; or NULL
 * @broken_signals: those that miscount here
 * @idle_signals: those that see none of this machine's memory
 * @misses_prefetches: the count of lines lacks many prefetches
 * @best_effort: any figure may be left out, and need not be watched
 * @is_bound: it may use only the CPUs and the memory of one node
 */
struct pmemu_wish {
	enum pmemu_model_id model;
	const struct pmemu_calibration *calibration;
	const struct pmemu_device *second;
	u32 broken_signals;
	u32 idle_signals;
	bool misses_prefetches;
	bool best_effort;
	bool is_bound;
};

/**
 * struct pmemu_budget - what is counted for a target
 * @model: never PMEMU_MODEL_DEFAULT
 * @origin: of the model's constants
 * @signals: a mask of BIT(enum pmemu_signal)
 * @notes: a mask of BIT(enum pmemu_note)
 * @uses_uncore: whether its write-backs are checked against the uncore's
 * @crowded: whether it would have more terms with the counters to itself
 * @left_out: as PMEMU_TARGET_A_LEFT_OUT
 * @watched: by PMEMU_DEVICE_A_*, the values of those that were left out unasked,
 *	and so must not come to matter
 *
 * The last two carry over from one choice to the next.
 */
struct pmemu_budget {
	enum pmemu_model_id model;
	enum pmemu_origin origin;
	u32 signals;
	u32 notes;
	bool uses_uncore;
	bool crowded;
	u32 left_out;
	u32 watched[PMEMU_DEVICE_A_MAX + 1];
};

static inline bool pmemu_budget_watches(const struct pmemu_budget *budget)
{
	return budget->watched[PMEMU_DEVICE_A_WRITE_LATENCY_NS] ||
	       budget->watched[PMEMU_DEVICE_A_READ_KBPS] ||
	       budget->watched[PMEMU_DEVICE_A_WRITE_KBPS];
}

/* A figure stays left out until a new @device has it, or it is optional no more. */
void pmemu_budget_revise(struct pmemu_budget *budget,
			 const struct pmemu_device *device);

/* Fills in @budget with the best that fits, and clears the figures that it leaves out. */
int pmemu_budget_choose(struct pmemu_budget *budget,
			struct pmemu_device *device,
			const struct pmemu_wish *wish,
			const struct pmemu_supply *supply,
			struct pmemu_refusal *why);

#endif
