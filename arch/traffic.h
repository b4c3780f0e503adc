/* SPDX-License-Identifier: GPL-2.0 */
/* What follows for an epoch from its lines and its stalls together. */
#ifndef PMEMU_ARCH_TRAFFIC_H
#define PMEMU_ARCH_TRAFFIC_H

#include "model.h"

/* How often loads waited for memory, and how often stores did. */
u64 pmemu_traffic_load_waits(const struct pmemu_counts *counts,
			     const struct pmemu_calibration *calibration);
u64 pmemu_traffic_store_waits(const struct pmemu_counts *counts,
			      const struct pmemu_calibration *calibration);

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

/* The most lines that non-temporal stores can have written, where none are counted. */
u64 pmemu_traffic_nt_at_most(const struct pmemu_device *device, u64 read_lines,
			     const struct pmemu_counts *counts,
			     const struct pmemu_calibration *calibration);

/* Likewise, whether what @counts has as write-backs may be a copy by such stores. */
bool pmemu_traffic_may_be_nt_copy(const struct pmemu_device *device,
				  u64 read_lines,
				  const struct pmemu_counts *counts,
				  const struct pmemu_calibration *calibration);

/* What lines take of a device's bandwidths, in units of a line. */
struct pmemu_transfers {
	u64 read;
	u64 written;
};

/* For @read_lines and @written_back, and the non-temporal stores in @counts. */
struct pmemu_transfers pmemu_traffic_transfers(
	const struct pmemu_device *device, u64 read_lines, u64 written_back,
	const struct pmemu_counts *counts,
	const struct pmemu_calibration *calibration);

#endif
