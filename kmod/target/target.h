/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_TARGET_H
#define PMEMU_TARGET_H

#include <linux/pid.h>
#include <linux/xarray.h>

#include "kmod/delay/thread.h"
#include "kmod/pmu/lock.h"
#include "kmod/task/caller.h"

/**
 * struct pmemu_target - what is slowed
 * @domain: its number, its setup and all else that its threads' epochs use
 * @pid: the process that it was started on, or NULL
 * @cgroup: the path that it was started on, or NULL
 * @owner: who started it
 * @model: the one asked for; its setup has the one in use
 * @backend: the one that counts for it
 * @has_own_epochs: or else its epochs follow the machine's
 * @holder: the process that will collect the report, or NULL
 * @label: its starter's
 * @touches: BIT(enum pmemu_touch), set atomically from any context
 * @state: running, or how it ended
 * @nr_threads_seen: all that ever joined
 * @nr_paused: those of its threads that are paused
 * @paused: whether a thread begins paused, if no parent says
 * @comm: of @pid
 * @cgroup_link: in the table of running cgroup targets
 * @threads: added to under pmemu_members_lock, erased from under pmemu_mutex
 * @retired: the accounts of the threads erased from @threads
 * @final_link: once the report is final, in the list of those to be collected
 *
 * From @pid to @label, all is constant once it runs. pmemu_members_lock guards from
 * @state to @cgroup_link; of those, @state and @nr_threads_seen may be read without
 * it by READ_ONCE(). pmemu_mutex guards @retired and @final_link.
 */
struct pmemu_target {
	struct pmemu_domain domain;

	struct pid *pid;
	const char *cgroup;
	struct pmemu_caller owner;
	enum pmemu_model_id model;
	enum pmemu_backend_id backend;
	bool has_own_epochs;
	struct pid *holder;
	char label[PMEMU_LABEL_MAX + 1];

	unsigned long touches;

	enum pmemu_target_state state;
	u32 nr_threads_seen;
	u32 nr_paused;
	bool paused;
	char comm[TASK_COMM_LEN];
	struct hlist_node cgroup_link;

	struct xarray threads;
	struct pmemu_accounts retired;
	struct list_head final_link;
};

/*
 * Guards joining and leaving: the tables of threads and of cgroup targets, the
 * leavers, and the fields that struct pmemu_target and struct pmemu_thread name.
 *
 * Taken in process context only, with interrupts on: under pmemu_mutex, or alone by
 * the fork, exec and exit hooks. The switch and timer paths never take it. A
 * target's xa_lock and the locks of the allocator, of kernfs and of workqueues nest
 * inside it.
 */
extern spinlock_t pmemu_members_lock;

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

/* Once it has no thread: makes the faults that only its totals show permanent. */
void pmemu_target_judge(struct pmemu_target *target);

static inline struct pmemu_target *pmemu_thread_target(
	const struct pmemu_thread *thread)
{
	return container_of(thread->domain, struct pmemu_target, domain);
}

static inline void pmemu_target_degrade(struct pmemu_target *target,
					enum pmemu_fault fault)
{
	pmemu_domain_degrade(&target->domain, fault);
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
	return target->domain.nr_threads ?
		       target->nr_paused == target->domain.nr_threads :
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
