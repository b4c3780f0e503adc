// SPDX-License-Identifier: GPL-2.0
/*
 * tasklist_lock is not exported. But a child is in the task list before the fork
 * hook looks at its parent, so either the hook or a later pass sees it.
 */
#include "kmod/task/descent.h"
#include "kmod/task/process.h"

#define PASSES_MAX 64

/* @task itself may be exiting, and so have left, before its siblings. */
static bool has_process(const struct pmemu_descent *descent,
			struct task_struct *task)
{
	task = pmemu_process_live_thread(task_tgid(task));
	return task && descent->has(descent->set, task);
}

static bool descends(const struct pmemu_descent *descent,
		     struct task_struct *process)
{
	struct task_struct *parent = rcu_dereference(process->real_parent);
	bool found;

	spin_lock(descent->lock);
	found = task_tgid(process) == descent->root ||
		has_process(descent, process) || has_process(descent, parent);
	spin_unlock(descent->lock);
	return found;
}

/* Returns whether it added a task that may have forked unseen. */
static bool attach_pass(const struct pmemu_descent *descent)
{
	struct task_struct *process, *task;
	bool again = false;

	rcu_read_lock();
	for_each_process(process) {
		if (!descends(descent, process))
			continue;
		for_each_thread(process, task) {
			spin_lock(descent->lock);
			if (descent->add(descent->set, task) &&
			    READ_ONCE(task->__state) != TASK_NEW)
				again = true;
			spin_unlock(descent->lock);
		}
	}
	rcu_read_unlock();
	return again;
}

bool pmemu_descent_attach(const struct pmemu_descent *descent)
{
	unsigned int passes;

	for (passes = 0; passes < PASSES_MAX; passes++) {
		if (!attach_pass(descent))
			return true;
		cond_resched();
	}
	return false;
}
