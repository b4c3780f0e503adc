// SPDX-License-Identifier: GPL-2.0
#include "arch/traffic.h"

#include "arch/arith.h"

/* A stream begins with a miss in each page, as prefetchers stop at its end. */
#define LINES_PER_PAGE 64
/* One core streams some 20 GB/s at best. */
#define STREAMED_LINE_PS 3000
/* Lines that stores wait for at once, prefetched ones too: a stream's nominal depth. */
#define STORES_IN_FLIGHT 32
/* A stall may be counted in one epoch and its line in the next. */
#define QUEUEING_MIN_LINES 16

static u64 waits(const struct pmemu_counts *counts, enum pmemu_signal stalls,
		 u32 wait_ps)
{
	return pmemu_scale(counts->signal[stalls], counts->busy_ps,
			   counts->cycles) /
	       wait_ps;
}

u64 pmemu_traffic_store_waits(const struct pmemu_counts *counts,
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
		     pmemu_traffic_store_waits(counts, calibration);

	if (lines <= demand)
		return lines;
	return demand + pmemu_scale(lines - demand, gain_pct, 100);
}

u64 pmemu_traffic_at_most(const struct pmemu_counts *counts,
			  const struct pmemu_calibration *calibration)
{
	u64 loads = counts->signal[PMEMU_SIGNAL_L3_MISSES];
	u64 demand = pmemu_traffic_store_waits(counts, calibration);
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

u64 pmemu_traffic_load_waits(const struct pmemu_counts *counts,
			     const struct pmemu_calibration *calibration)
{
	return counts->signals & PMEMU_SIGNAL(L3_STALLS) ?
		       waits(counts, PMEMU_SIGNAL_L3_STALLS,
			     calibration->stall_per_miss_ps) :
		       counts->signal[PMEMU_SIGNAL_L3_MISSES];
}

static u64 load_waits(const struct pmemu_device *device,
		      const struct pmemu_counts *counts,
		      const struct pmemu_calibration *calibration)
{
	u64 loads = pmemu_traffic_load_waits(counts, calibration);

	if (device->has_slow_node)
		return pmemu_smaller(loads,
				     counts->signal[PMEMU_SIGNAL_REMOTE_LOADS]);
	return loads;
}

static bool is_stream(u64 lines, u64 nr_waits)
{
	return lines >= 2 * nr_waits;
}

/*
 * A store that waits, and not for a line from memory, may wait for a write. And where
 * only dirty lines bound the write-backs, a stream may be a copy beyond that bound.
 */
u64 pmemu_traffic_nt_at_most(const struct pmemu_device *device, u64 read_lines,
			     const struct pmemu_counts *counts,
			     const struct pmemu_calibration *calibration)
{
	u64 stores = pmemu_traffic_store_waits(counts, calibration);
	u64 lines = pmemu_excess(stores, read_lines) * STORES_IN_FLIGHT;
	u64 nr_waits = load_waits(device, counts, calibration) + stores;

	if (counts->signals & PMEMU_SIGNAL(STORES))
		return pmemu_smaller(lines,
				     counts->signal[PMEMU_SIGNAL_STORES]);
	if (is_stream(read_lines, nr_waits) && !device->has_slow_node)
		lines += pmemu_excess(read_lines, counts->written_lines);
	return lines;
}

/* Each wait opens a block. The other lines fill those first, and then whole ones. */
static u64 in_blocks(u64 lines, u64 nr_waits, u32 block_lines)
{
	return pmemu_larger(lines,
			    pmemu_smaller(nr_waits, lines) * block_lines);
}

struct pmemu_transfers pmemu_traffic_transfers(
	const struct pmemu_device *device, u64 read_lines, u64 written_back,
	const struct pmemu_counts *counts,
	const struct pmemu_calibration *calibration)
{
	u64 nt_lines = counts->signal[PMEMU_SIGNAL_NT_LINES];
	u32 block_lines = pmemu_device_block_lines(device);
	u64 stores, nt_waits, read_waits;

	if (block_lines == 1)
		return (struct pmemu_transfers){ read_lines,
						 written_back + nt_lines };
	stores = pmemu_traffic_store_waits(counts, calibration);
	nt_waits = pmemu_nt_share(counts, stores);
	/* No more came in turn than fit into the time. */
	read_waits = pmemu_smaller(
		load_waits(device, counts, calibration) + stores - nt_waits,
		counts->busy_ps / calibration->dram_latency_ps + 1);
	return (struct pmemu_transfers){
		.read = in_blocks(read_lines, read_waits, block_lines),
		/* A cache evicts a block's lines far apart, in whatever order they were stored. */
		.written = written_back * block_lines +
			   in_blocks(nt_lines, nt_waits, block_lines),
	};
}

/*
 * It streams, and writes about a line for each that it reads. So do stores to the
 * cache, but there the stores wait for the lines, and the loads hardly at all.
 */
bool pmemu_traffic_may_be_nt_copy(const struct pmemu_device *device,
				  u64 read_lines,
				  const struct pmemu_counts *counts,
				  const struct pmemu_calibration *calibration)
{
	u64 loads = load_waits(device, counts, calibration);
	u64 stores = pmemu_traffic_store_waits(counts, calibration);

	if (4 * counts->written_lines < 3 * read_lines ||
	    !is_stream(read_lines, loads + stores))
		return false;
	return stores < 4 * loads || stores * STORES_IN_FLIGHT < read_lines;
}
