/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a device is interleaved with DRAM, an epoch is cut in two. One slice ran on the
 * device, and the models and the queues take it as they would a whole epoch. The rest
 * ran on DRAM, and owes nothing.
 */
#ifndef PMEMU_ARCH_SLICE_H
#define PMEMU_ARCH_SLICE_H

#include "arch/model.h"

/* Leaves @slow_bp of @counts. They are rounded up or down by @serial, and right in the mean. */
void pmemu_slice_cut(struct pmemu_counts *counts, u32 slow_bp, u64 serial);

/* Of the whole epoch, which is the time that the slice's lines were spread over. */
static inline u64 pmemu_slice_span_ns(const struct pmemu_counts *counts)
{
	return (counts->busy_ps + counts->rest_ps) / PS_PER_NS;
}

#endif
