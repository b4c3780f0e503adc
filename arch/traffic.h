/* SPDX-License-Identifier: GPL-2.0 */
/* What follows for an epoch from its lines and its stalls together. */
#ifndef PMEMU_ARCH_TRAFFIC_H
#define PMEMU_ARCH_TRAFFIC_H

#include "model.h"

/* From a count of lines that has only 100 in every @gain_pct of the prefetched ones. */
u64 pmemu_traffic_with_prefetches(u64 lines, u32 gain_pct,
				  const struct pmemu_counts *counts,
				  const struct pmemu_calibration *calibration);

/* With no count of lines at all: the most that the misses and the time allow. */
u64 pmemu_traffic_at_most(const struct pmemu_counts *counts,
			  const struct pmemu_calibration *calibration);

/*
 * How much longer than when idle DRAM took for each of @lines, at least. 0 where that
 * cannot be told.
 */
u32 pmemu_traffic_queueing_ps(u64 lines, const struct pmemu_counts *counts,
			      const struct pmemu_calibration *calibration);

#endif
