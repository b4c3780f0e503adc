/* SPDX-License-Identifier: GPL-2.0 */
/* Core events, counted for a process with its threads and descendants. */
#ifndef PMEMU_COUNT_THREADS_H
#define PMEMU_COUNT_THREADS_H

#include "arch/refusal.h"
#include "arch/x86/plan.h"
#include "kmod/task/caller.h"

/**
 * struct pmemu_tally - what some threads have counted
 * @count: by the engine's handle for the event
 * @run_ns: their time on a CPU, by enum pmemu_core_type
 */
struct pmemu_tally {
	u64 count[PMEMU_MAX_RAW_EVENTS];
	u64 run_ns[PMEMU_NR_CORE_TYPES];
};

/**
 * struct pmemu_thread_tally - what one thread has counted
 * @tid: in the pid namespace of whoever began to follow it
 * @comm: its name, when last seen
 * @tally: its counts
 */
struct pmemu_thread_tally {
	pid_t tid;
	char comm[TASK_COMM_LEN];
	struct pmemu_tally tally;
};

/* The threads that one session follows. Every call needs pmemu_mutex. */
struct pmemu_lineage;

/* Whether @owner may follow the process @pid, which may be NULL. */
int pmemu_lineage_check(struct pid *pid, const struct pmemu_caller *owner,
			struct pmemu_refusal *why);

/*
 * @handles is a mask of the engine's events, which must outlive the lineage.
 * Returns an ERR_PTR() on failure.
 */
struct pmemu_lineage *pmemu_lineage_follow(struct pid *pid,
					   const struct pmemu_caller *owner,
					   u32 handles, bool keep_ended,
					   struct pmemu_refusal *why);
void pmemu_lineage_free(struct pmemu_lineage *lineage);

/*
 * Has every CPU add what its thread has counted so far, which must happen before
 * a counter can wrap. Returns enum pmemu_count_fault bits.
 */
u32 pmemu_lineage_update(struct pmemu_lineage *lineage);

void pmemu_lineage_total(const struct pmemu_lineage *lineage,
			 struct pmemu_tally *total);

/* The first thread from *@index on, which gets its index. False at the end. */
bool pmemu_lineage_thread(struct pmemu_lineage *lineage, unsigned long *index,
			  struct pmemu_thread_tally *copy);

#endif
