/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_FIT_OBSERVE_H
#define PMEMU_FIT_OBSERVE_H

#include "tools/lib/calibration/calibration.h"
#include "tools/lib/fit/fit.h"

/* Refuses a machine, or a cpuset, with one node of memory. */
int pmemu_fit_check_nodes(struct pmemu_error *err);

/*
 * Runs the kernels in a child, from @home's CPUs: on its memory, and on that of the
 * nearest node which is clearly slower.
 */
int pmemu_fit_observe(const struct pmemu_calibrator *calibrator,
		      const struct pmemu_node_pair *home,
		      struct pmemu_observations *seen, struct pmemu_error *err);

#endif
