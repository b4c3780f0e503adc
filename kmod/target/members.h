/* SPDX-License-Identifier: GPL-2.0 */
/* Tasks join and leave the targets that choice.h picks for them. */
#ifndef PMEMU_MEMBERS_H
#define PMEMU_MEMBERS_H

#include <linux/workqueue.h>

#include "kmod/target/target.h"

/* @work calls pmemu_members_settle(), and is queued when that has something to do. */
void pmemu_members_init(struct delayed_work *work);

/* Hooks, about the current task. */
void pmemu_members_fork(struct task_struct *child);
void pmemu_members_exec(void);
void pmemu_members_exit(void);
/* Some task has changed cgroups. From any context but the scheduler's. */
void pmemu_members_moved(struct task_struct *task);
/* The current task has been given pages for user space. */
void pmemu_members_got_pages(int node, long pages);
/* Once the hooks are gone. */
void pmemu_members_forget_moves(void);

/* The rest need pmemu_mutex. */

/* Whether a new process target may be started; if so, it gets its name. */
int pmemu_members_check(struct pmemu_target *target, struct pmemu_refusal *why);

/*
 * The hooks must be registered, or forks would be missed. Returns false if a
 * process target found no thread at all.
 */
bool pmemu_members_attach(struct pmemu_target *target);
void pmemu_members_detach(struct pmemu_target *target);

/* Pauses or resumes the target's threads: those of @process, or all if it is NULL. */
void pmemu_members_pause(struct pmemu_target *target, const struct pid *process,
			 bool paused);

/* The current task's thread, or NULL. It stays while pmemu_mutex is held. */
struct pmemu_thread *pmemu_members_self(void);
bool pmemu_members_has_current(const struct pmemu_target *target);

/* Whether the target has ended, and all its threads are reaped. */
bool pmemu_members_are_gone(struct pmemu_target *target);

/* Follows moves between cgroups, and closes the accounts of those that left. */
void pmemu_members_settle(void);

/* The target of a process, or NULL. */
const struct pmemu_target *pmemu_members_target_of(struct pid *pid);

#endif
