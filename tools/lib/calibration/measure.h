/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_CALIBRATION_MEASURE_H
#define PMEMU_CALIBRATION_MEASURE_H

#include "tools/lib/calibration/profile.h"
#include "tools/lib/host/host.h"
#include "tools/lib/host/placement.h"

#define PMEMU_ORDER_PAIRS 128

enum pmemu_stall_need {
	PMEMU_STALLS_OPTIONAL,
	/* EBUSY if the CPU counts them and others hold those counters. */
	PMEMU_STALLS_IF_ANY,
	/* That, and EOPNOTSUPP, before any measuring, if the CPU counts none. */
	PMEMU_STALLS_REQUIRED,
};

/* What to measure. */
struct pmemu_order {
	struct pmemu_nodes pairs[PMEMU_ORDER_PAIRS];
	size_t nr_pairs;
	/* As many as there is time for. Otherwise the first that can be had. */
	bool all;
	enum pmemu_stall_need stalls;
	u32 broken_signals;
	/* On the monotonic clock. By then the measuring is over, or is killed. */
	u64 deadline_ns;
};

/*
 * Measures pairs from each type of core, noisy or not, in a child: the caller's
 * affinity and memory policy stay as they are. It fails only if it got no pair.
 * Signals that would end or stop the caller wait until the child has removed its
 * target.
 */
int pmemu_measure(const struct pmemu_host *host,
		  const struct pmemu_order *order,
		  struct pmemu_profile *profile, struct pmemu_error *err);

#endif
