/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a device stands beside DRAM, an epoch is cut in two. One slice ran on the
 * device, and the models and the queues take it as they would a whole epoch. The rest
 * ran on DRAM, and owes nothing.
 */
#ifndef PMEMU_ARCH_SLICE_H
#define PMEMU_ARCH_SLICE_H

#include "arch/model.h"

/**
 * struct pmemu_cut - the device's part of an epoch, as ratios
 * @misses: of the loads that missed
 * @load_stalls: of their stalls
 * @stores: of the stores that missed, and their stalls
 * @lines: of all lines read
 * @writes: of the write-backs
 * @time: of its length
 */
struct pmemu_cut {
	u32 misses, load_stalls, stores, lines, writes, time;
};

struct pmemu_cut pmemu_cut_evenly(u32 slow_bp);

/* Leaves @cut of @counts. They are rounded up or down by @serial, and right in the mean. */
void pmemu_slice_cut(struct pmemu_counts *counts, const struct pmemu_cut *cut,
		     u64 serial);

/* Of the whole epoch, which is the time that the slice's lines were spread over. */
static inline u64 pmemu_slice_span_ns(const struct pmemu_counts *counts)
{
	return (counts->busy_ps + counts->rest_ps) / PS_PER_NS;
}

#endif
