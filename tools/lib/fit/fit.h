/* SPDX-License-Identifier: GPL-2.0 */
/* From what the kernels did on two nodes to the constants that predict it best. */
#ifndef PMEMU_FIT_H
#define PMEMU_FIT_H

#include "tools/lib/calibration/profile.h"
#include "tools/lib/fit/kernels.h"

struct pmemu_observations {
	/* Of the CPUs' own memory, with the constants that hold without a fit. */
	struct pmemu_calibration calibration;
	u32 slow_node;
	u32 slow_latency_ns;
	/* By kernel: on the CPUs' own memory, and the slow node's time over that. */
	struct pmemu_counts counts[PMEMU_NR_KERNELS];
	double slowdown[PMEMU_NR_KERNELS];
};

/* The slowdown that the unified model predicts for a kernel with these constants. */
double pmemu_fit_predict(const struct pmemu_observations *seen, size_t kernel,
			 struct pmemu_constants constants);

/* The constants are fitted to all kernels, and the error is with each family left out. */
struct pmemu_fit pmemu_fit_search(const struct pmemu_observations *seen);

static inline bool pmemu_fit_is_better(const struct pmemu_fit *fit)
{
	return fit->error_bp < fit->default_error_bp;
}

#endif
