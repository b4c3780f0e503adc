/* SPDX-License-Identifier: GPL-2.0 */
/* Every call needs pmemu_mutex. An undoing call waits for the running hooks. */
#ifndef PMEMU_HOOKS_H
#define PMEMU_HOOKS_H

#include <linux/sched.h>

/* The hooks that targets need. */
int pmemu_hooks_register(void);
void pmemu_hooks_unregister(void);

/**
 * struct pmemu_watcher - follows tasks, whether or not there is a target
 * @switch_to: this CPU is about to run @next; its run queue is locked
 * @fork: the current task has made @child, which has not run yet
 * @exec: the current task has become another program
 * @exit: the current task is exiting
 *
 * None may sleep. All but @switch_to may be preempted.
 */
struct pmemu_watcher {
	void (*switch_to)(struct pmemu_watcher *watcher,
			  const struct task_struct *next);
	void (*fork)(struct pmemu_watcher *watcher, struct task_struct *child);
	void (*exec)(struct pmemu_watcher *watcher);
	void (*exit)(struct pmemu_watcher *watcher);
};

int pmemu_hooks_watch(struct pmemu_watcher *watcher);
void pmemu_hooks_unwatch(struct pmemu_watcher *watcher);

#endif
