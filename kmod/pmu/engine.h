/* SPDX-License-Identifier: GPL-2.0 */
/* The counters of all CPUs together. Every call needs pmemu_mutex. */
#ifndef PMEMU_ENGINE_H
#define PMEMU_ENGINE_H

#include "kmod/pmu/backend.h"
#include "kmod/pmu/lock.h"

/* At load, with no lock. */
void pmemu_engine_init(void);

/* The back end to take at the next start. */
void pmemu_engine_prefer(enum pmemu_backend_id id);

/* Has the next start take the perf back end, or finds it running. */
int pmemu_engine_take_perf(struct pmemu_refusal *why);

/*
 * 0, or the refusal that pmemu_engine_count() would give. Under perf, a signal that
 * is counted now is in the way even if not in @signals.
 */
int pmemu_engine_check(struct pmemu_needs signals, struct pmemu_refusal *why);

/* Whether they would fit if no counting session had an event. */
bool pmemu_engine_fits_alone(struct pmemu_needs signals);

bool pmemu_engine_has_events(void);

/* Counts exactly @signals for targets from now on. A refusal changes nothing. */
int pmemu_engine_count(struct pmemu_needs signals, struct pmemu_refusal *why);

/*
 * Ends the targets' need, once they have no thread or if none came of the calls
 * above. The engine stops unless raw events remain.
 */
void pmemu_engine_stop(void);

/*
 * Counts an event on the counters that are left, as each core type spells it.
 * Returns a handle for pmemu_counters_read_events(), or an errno.
 */
int pmemu_engine_add_event(
	const struct pmemu_raw_event event[PMEMU_NR_CORE_TYPES],
	struct pmemu_refusal *why);
void pmemu_engine_remove_event(int handle);

/* A mask of the handles that some CPU has not counted all the time since their adding. */
u32 pmemu_engine_spoiled_events(void);

/* NULL while the engine is stopped. */
const struct pmemu_backend *pmemu_engine_backend(void);

/*
 * BIT(enum pmemu_fault) for what is wrong, or has been since the last call. Unless
 * @every_cpu, it spares those that no target has used, such as isolated ones.
 */
unsigned long pmemu_engine_faults(bool every_cpu);

#endif
