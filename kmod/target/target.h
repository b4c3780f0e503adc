/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_TARGET_H
#define PMEMU_TARGET_H

#include <linux/pid.h>
#include <linux/xarray.h>

#include "kmod/delay/accounts.h"
#include "kmod/delay/doubt.h"
#include "kmod/pmu/lock.h"
#include "kmod/target/settings.h"
#include "kmod/delay/setup.h"

/* Why a target's figures cannot be trusted, the gravest first. */
enum pmemu_fault {
	PMEMU_FAULT_REGISTERS,
	PMEMU_FAULT_COUNTER_LOST,
	PMEMU_FAULT_COUNTS,
	PMEMU_FAULT_CPU,
	PMEMU_FAULT_UNCORE,
	PMEMU_FAULT_VCPU,
	PMEMU_FAULT_SLOW_SOCKET,
	PMEMU_FAULT_FLUSHES,
	PMEMU_FAULT_NO_MEMORY,
	PMEMU_FAULT_THREAD_LIMIT,
	PMEMU_FAULT_UNSETTLED,
	PMEMU_FAULT_PRIVILEGED,
	PMEMU_FAULT_OUTRANKED,
	PMEMU_NR_FAULTS
};

/**
 * struct pmemu_target - what is slowed
 * @id: its number
 * @pid: the process that it was started on, or NULL
 * @cgroup: the path that it was started on, or NULL
 * @owner: who started it
 * @model: the one asked for; its setup has the one in use
 * @backend: the one that counts for it
 * @no_inject: drop each debt as soon as it is computed
 * @trial: keep @counts
 * @has_own_epochs: or else @epochs follow the machine's
 * @holder: the process that will collect the report, or NULL
 * @label: its starter's
 * @setup: replaced under pmemu_mutex, read with interrupts off
 * @faults: BIT(enum pmemu_fault), set atomically from any context
 * @touches: BIT(enum pmemu_touch), likewise
 * @epochs: written under pmemu_mutex, and read by the timer with READ_ONCE()
 * @state: running, or how it ended
 * @nr_threads: those that have not left
 * @nr_threads_seen: all that ever joined
 * @nr_paused: those of @nr_threads that are paused
 * @paused: whether a thread begins paused, if no parent says
 * @comm: of @pid
 * @cgroup_link: in the table of running cgroup targets
 * @threads: added to under pmemu_members_lock, erased from under pmemu_mutex
 * @retired: the accounts of the threads erased from @threads
 * @final_link: once the report is final, in the list of those to be collected
 * @footprint: where its memory is
 * @doubts: by how much its delay may be wrong
 * @read_load: the queue of a read bandwidth that was left out
 * @write_load: likewise for writes
 * @counts: of each signal, in a trial
 *
 * Up to @label, all is constant once it runs. pmemu_members_lock guards from
 * @state to @cgroup_link; of those, @state, @nr_threads and @nr_threads_seen may be
 * read without it by READ_ONCE(). pmemu_mutex guards @retired and @final_link.
 * The rest are atomic.
 */
struct pmemu_target {
	u32 id;
	struct pid *pid;
	const char *cgroup;
	struct pmemu_caller owner;
	enum pmemu_model_id model;
	enum pmemu_backend_id backend;
	bool no_inject;
	bool trial;
	bool has_own_epochs;
	struct pid *holder;
	char label[PMEMU_LABEL_MAX + 1];

	struct pmemu_setup __rcu *setup;
	unsigned long faults;
	unsigned long touches;
	struct pmemu_epoch_bounds epochs;

	enum pmemu_target_state state;
	u32 nr_threads;
	u32 nr_threads_seen;
	u32 nr_paused;
	bool paused;
	char comm[TASK_COMM_LEN];
	struct hlist_node cgroup_link;

	struct xarray threads;
	struct pmemu_accounts retired;
	struct list_head final_link;

	struct pmemu_footprint footprint ____cacheline_aligned;
	struct pmemu_doubts doubts ____cacheline_aligned;
	atomic64_t read_load;
	atomic64_t write_load;
	atomic64_t counts[PMEMU_NR_SIGNALS];
};

/* Running and ended targets, by id. */
extern struct xarray pmemu_targets;

struct pmemu_target *pmemu_target_alloc(void);
void pmemu_target_free(struct pmemu_target *target);

/* Whether it has no thread, not even one that awaits the reaper. */
bool pmemu_target_is_empty(struct pmemu_target *target);

/* These need pmemu_mutex. */
const struct pmemu_setup *pmemu_target_setup(const struct pmemu_target *target);
/* Takes @setup over, with its reference to a link. */
void pmemu_target_change(struct pmemu_target *target,
			 struct pmemu_setup *setup);
/* Once it has no thread: its report keeps its bandwidths, whatever a share does. */
void pmemu_target_unlink(struct pmemu_target *target);
void pmemu_target_totals(struct pmemu_target *target,
			 struct pmemu_accounts *sum);

/* NULL if @totals can be trusted. Needs pmemu_mutex. */
const char *pmemu_target_degraded(const struct pmemu_target *target,
				  const struct pmemu_accounts *totals);

/* With preemption off. */
static inline const struct pmemu_setup *pmemu_target_setup_rcu(
	const struct pmemu_target *target)
{
	return rcu_dereference_sched(target->setup);
}

static inline void pmemu_target_degrade(struct pmemu_target *target,
					enum pmemu_fault fault)
{
	/* Every CPU that runs the target reads this cache line. */
	if (!test_bit(fault, &target->faults))
		set_bit(fault, &target->faults);
}

static inline void pmemu_target_touch(struct pmemu_target *target,
				      enum pmemu_touch touch)
{
	if (!test_bit(touch, &target->touches))
		set_bit(touch, &target->touches);
}

static inline bool pmemu_target_is_running(const struct pmemu_target *target)
{
	return READ_ONCE(target->state) == PMEMU_TARGET_RUNNING;
}

/* Under pmemu_members_lock. */
static inline bool pmemu_target_is_paused(const struct pmemu_target *target)
{
	return target->nr_threads ? target->nr_paused == target->nr_threads :
				    target->paused;
}

/* Until then, a target that has ended still has accounts to be closed. */
static inline bool pmemu_target_is_final(const struct pmemu_target *target)
{
	return !list_empty(&target->final_link);
}

static inline bool pmemu_target_is_visible(const struct pmemu_target *target,
					   const struct pmemu_caller *caller)
{
	return caller->admin || pmemu_caller_same(caller, &target->owner);
}

#endif
