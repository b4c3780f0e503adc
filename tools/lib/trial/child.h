/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a trial that runs in its own process, and moves that about. */
#ifndef PMEMU_TRIAL_CHILD_H
#define PMEMU_TRIAL_CHILD_H

#include "tools/lib/trial/trial.h"

/*
 * As pmemu_trial_run(), on a trial that is all 0. The error is always the
 * module's or the system's.
 */
int pmemu_trial_conduct(const struct pmemu_machine *machine,
			const struct pmemu_target *request, u32 cpu_node,
			struct pmemu_trial *trial, struct pmemu_error *err);

#endif
