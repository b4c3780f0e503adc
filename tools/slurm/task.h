/* SPDX-License-Identifier: GPL-2.0 */
/* Slows one task, just before Slurm runs its program. */
#ifndef PMEMU_SLURM_TASK_H
#define PMEMU_SLURM_TASK_H

#include <limits.h>
#include <slurm/spank.h>
#include <stdbool.h>

/*
 * In memory that the task shares with slurmstepd until its exec. The user's
 * processes write it, so nothing that is still root may read it.
 */
struct task {
	/* For messages: JOB-STEP-RANK, or JOB-batch. */
	char name[48];
	/* The option by which pmemuctl finds its target. Empty if it has none. */
	char selector[32];
	char report[PATH_MAX];
};

/* In the task's process, as its user. If it fails, it has said why. */
bool task_slow(spank_t spank, struct task *task);

#endif
