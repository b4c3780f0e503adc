/* SPDX-License-Identifier: GPL-2.0 */
/* A process lives while any of its threads does: its leader may exit first. */
#ifndef PMEMU_PROCESS_H
#define PMEMU_PROCESS_H

#include <linux/sched/signal.h>

/* Under RCU. NULL if there is none, or if @pid is NULL. */
static inline struct task_struct *pmemu_process_live_thread(struct pid *pid)
{
	struct task_struct *leader = pid_task(pid, PIDTYPE_TGID);
	struct task_struct *task;

	if (!leader)
		return NULL;
	for_each_thread(leader, task)
		if (!(task->flags & PF_EXITING))
			return task;
	return NULL;
}

static inline bool pmemu_process_lives(struct pid *pid)
{
	bool lives;

	rcu_read_lock();
	lives = pmemu_process_live_thread(pid);
	rcu_read_unlock();
	return lives;
}

#endif
