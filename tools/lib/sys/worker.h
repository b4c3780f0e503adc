/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Calls a function in a child process, which may change its affinity and memory
 * policy, become a target or be killed, while the caller stays as it is.
 */
#ifndef PMEMU_SYS_WORKER_H
#define PMEMU_SYS_WORKER_H

#include <sys/types.h>

#include "tools/lib/base/error.h"
#include "types.h"

struct pmemu_worker {
	int (*work)(const void *input, void *result, struct pmemu_error *err);
	const void *input;
	/* The child gets a copy, which comes back even if the child is killed. */
	void *result;
	size_t size;
	/* On the monotonic clock, when to kill it; 0 for never. */
	u64 deadline_ns;

	/* These are set by the run. */
	pid_t pid;
	bool killed, late;
};

/* Returns what work() did, with its error. A child that was killed gives -1. */
int pmemu_worker_run(struct pmemu_worker *worker, struct pmemu_error *err);

#endif
