/* SPDX-License-Identifier: GPL-2.0 */
/* --pmemu-latency and --pmemu-device, from the command line to the node. */
#ifndef PMEMU_SLURM_OPTIONS_H
#define PMEMU_SLURM_OPTIONS_H

#include <slurm/spank.h>
#include <stdbool.h>

enum option_id {
	OPTION_LATENCY,
	OPTION_DEVICE,
	NR_OPTIONS
};

int options_register(spank_t spank);

/* sbatch --export=NONE drops the variables in which Slurm passes options on. */
int options_export(void);
void options_import(spank_t spank);

bool options_given(void);
/* As the user typed it, or NULL. */
const char *option_value(enum option_id id);

/* A variable of the job's, or NULL. The next change to any of them may free it. */
const char *job_getenv(spank_t spank, const char *name);

#endif
