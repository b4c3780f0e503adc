/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The folder through which a sweep and the tasks of its job array talk. A block is one
 * round of one case, and runs on one node, so that its baseline is that node's. Each task
 * has a file: a line of JSON with its blocks, and then a line for each run that it makes.
 */
#ifndef PMEMUCTL_SWEEP_SPOOL_H
#define PMEMUCTL_SWEEP_SPOOL_H

#include "tools/pmemuctl/sweep/sweep.h"

/* Tells a task that it is one, and where the folder is. */
#define SWEEP_SPOOL_VARIABLE "PMEMU_SWEEP_SPOOL"
/* Slurm's default MaxArraySize is 1001. */
#define SWEEP_MAX_TASKS 1000
#define SWEEP_TASK_FILE "%zu.runs"

struct sweep_path {
	char text[PATH_MAX + 64];
};

struct sweep_path sweep_spool_path(const char *folder, const char *format, ...)
	PMEMU_PRINTF(2, 3);

/* Writes the files of the tasks for what is missing. Returns how many, or -1. */
int sweep_spool_plan(const struct sweep *sweep, const char *folder,
		     struct pmemu_error *err);

/* Adds the runs of a task that has ended to the journal, and removes its file if it has one. */
int sweep_spool_gather(struct sweep *sweep, const char *folder, size_t task,
		       struct pmemu_error *err);

/* Leaves only this task's slots to be filled. *earlier has the records whose method must be ours. */
int sweep_spool_begin_task(struct sweep *sweep, json_t **earlier,
			   struct pmemu_error *err);

/* As "12_3" in a task, and else "". */
const char *sweep_job_name(void);

#endif
