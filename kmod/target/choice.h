/* SPDX-License-Identifier: GPL-2.0 */
/* Which target a task should belong to. Calls need pmemu_members_lock. */
#ifndef PMEMU_CHOICE_H
#define PMEMU_CHOICE_H

#include "kmod/target/target.h"

/* The target that @task is in now, or NULL. */
static inline struct pmemu_target *pmemu_target_of(
	const struct task_struct *task)
{
	const struct pmemu_thread *thread = pmemu_thread_find(task);

	return thread ? pmemu_thread_target(thread) : NULL;
}

/**
 * struct pmemu_choice - the targets that cover a task; any may be NULL
 * @best: the one that it should be in
 * @held: the process target that it is in
 * @claim: the process target of an ancestor
 * @by_cgroup: the deepest cgroup target
 */
struct pmemu_choice {
	struct pmemu_target *best;
	struct pmemu_target *held;
	struct pmemu_target *claim;
	struct pmemu_target *by_cgroup;
};

/* @claim is the target of an ancestor, or NULL. */
struct pmemu_choice pmemu_choice_make(struct task_struct *task,
				      struct pmemu_target *claim);

/* Tells the targets that go without the task. One that is outranked is degraded. */
void pmemu_choice_record(const struct pmemu_choice *choice);

/* Whether a new process target could have @task, which is NULL if it has gone. */
int pmemu_choice_check(const struct pmemu_target *target,
		       struct task_struct *task, struct pmemu_refusal *why);

void pmemu_choice_add_cgroup(struct pmemu_target *target);
/* For a target of either kind. */
void pmemu_choice_remove(struct pmemu_target *target);
/* Also without the lock, as a hint. */
bool pmemu_choice_has_cgroups(void);

#endif
