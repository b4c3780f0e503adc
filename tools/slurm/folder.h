/* SPDX-License-Identifier: GPL-2.0 */
/* The folder of a job's output, for which SPANK has no item. */
#ifndef PMEMU_SLURM_FOLDER_H
#define PMEMU_SLURM_FOLDER_H

#include <limits.h>
#include <slurm/spank.h>
#include <stdbool.h>

/* In srun, which may write the file of --output itself, unseen by the nodes. */
void folder_export(spank_t spank);

/* In a task, as its user. A batch script's steps inherit the result. */
bool folder_find(spank_t spank, bool is_batch, char folder[PATH_MAX]);

#endif
