/* SPDX-License-Identifier: GPL-2.0 */
/* Takes in a running process with its threads and descendants. */
#ifndef PMEMU_DESCENT_H
#define PMEMU_DESCENT_H

#include <linux/sched.h>

/**
 * struct pmemu_descent - a set of tasks whose fork hook adds their children
 * @root: the process
 * @set: for the two calls, which run under RCU and @lock
 * @lock: the one that the fork hook takes
 * @has: whether @task is in the set
 * @add: returns whether @task is in it now, and was not before
 */
struct pmemu_descent {
	const struct pid *root;
	void *set;
	spinlock_t *lock;
	bool (*has)(void *set, const struct task_struct *task);
	bool (*add)(void *set, struct task_struct *task);
};

/* May sleep. False if tasks came so fast that one may have been missed. */
bool pmemu_descent_attach(const struct pmemu_descent *descent);

#endif
