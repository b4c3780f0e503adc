/* SPDX-License-Identifier: GPL-2.0 */
/* Stops the targets of a step's tasks, and writes their reports. */
#ifndef PMEMU_SLURM_COLLECT_H
#define PMEMU_SLURM_COLLECT_H

#include <stdint.h>

#include "tools/slurm/task.h"

/* In slurmstepd, as root. A child does the work, as the job's user. */
void collect_reports(spank_t spank, struct task *tasks, uint32_t nr_tasks);

#endif
