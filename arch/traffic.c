// SPDX-License-Identifier: GPL-2.0
#include "arch/traffic.h"

#include "arch/arith.h"

/* A stream begins with a miss in each page, as prefetchers stop at its end. */
#define LINES_PER_PAGE 64
/* One core streams some 20 GB/s at best. */
#define STREAMED_LINE_PS 3000
/* A stall may be counted in one epoch and its line in the next. */
#define QUEUEING_MIN_LINES 16

static u64 waits(const struct pmemu_counts *counts, enum pmemu_signal stalls,
		 u32 wait_ps)
{
	return pmemu_scale(counts->signal[stalls], counts->busy_ps,
			   counts->cycles) /
	       wait_ps;
}

static u64 store_waits(const struct pmemu_counts *counts,
		       const struct pmemu_calibration *calibration)
{
	return waits(counts, PMEMU_SIGNAL_STORE_STALLS,
		     calibration->dram_latency_ps);
}

u64 pmemu_traffic_with_prefetches(u64 lines, u32 gain_pct,
				  const struct pmemu_counts *counts,
				  const struct pmemu_calibration *calibration)
{
	u64 demand = counts->signal[PMEMU_SIGNAL_L3_MISSES] +
		     store_waits(counts, calibration);

	if (lines <= demand)
		return lines;
	return demand + pmemu_scale(lines - demand, gain_pct, 100);
}

u64 pmemu_traffic_at_most(const struct pmemu_counts *counts,
			  const struct pmemu_calibration *calibration)
{
	u64 loads = counts->signal[PMEMU_SIGNAL_L3_MISSES];
	u64 demand = store_waits(counts, calibration);
	u64 free_ps = counts->busy_ps;

	if (loads) {
		demand += loads;
		free_ps -= pmemu_smaller(free_ps,
					 demand * calibration->dram_latency_ps);
	} else {
		/* Any number of loads may have shared each wait. */
		demand += waits(counts, PMEMU_SIGNAL_L3_STALLS,
				calibration->stall_per_miss_ps);
	}
	return pmemu_smaller(demand * LINES_PER_PAGE,
			     demand + free_ps / STREAMED_LINE_PS);
}

/*
 * No more waits came in turn than lines, so stalls beyond theirs are of longer waits.
 * A load about doubles DRAM's latency: more than that has some other cause.
 */
u32 pmemu_traffic_queueing_ps(u64 lines, const struct pmemu_counts *counts,
			      const struct pmemu_calibration *calibration)
{
	u64 stalls_ps = pmemu_scale(counts->signal[PMEMU_SIGNAL_L3_STALLS],
				    counts->busy_ps, counts->cycles);

	if (lines < QUEUEING_MIN_LINES)
		return 0;
	return pmemu_smaller(pmemu_excess(stalls_ps / lines,
					  calibration->stall_per_miss_ps),
			     calibration->dram_latency_ps);
}
