// SPDX-License-Identifier: GPL-2.0
#include "arch/slice.h"

#include "arch/waits.h"

/* PMEMU_RATIO_ONE over the golden ratio: its multiples are spread evenly, however few. */
#define DITHER_STEP 40503

static u64 part_of(u64 count, u32 ratio, u32 dither)
{
	return ((unsigned __int128)count * ratio + dither) >>
	       __builtin_ctz(PMEMU_RATIO_ONE);
}

struct pmemu_cut pmemu_cut_evenly(u32 slow_bp)
{
	u32 ratio = (slow_bp * PMEMU_RATIO_ONE + PMEMU_WHOLE_BP / 2) /
		    PMEMU_WHOLE_BP;

	return (struct pmemu_cut){ ratio, ratio, ratio, ratio, ratio, ratio };
}

static u32 ratio_for(const struct pmemu_cut *cut, enum pmemu_signal signal)
{
	switch (signal) {
	case PMEMU_SIGNAL_L3_HITS:
	case PMEMU_SIGNAL_L3_MISSES:
		return cut->misses;
	case PMEMU_SIGNAL_STORE_STALLS:
	case PMEMU_SIGNAL_NT_LINES:
		return cut->stores;
	case PMEMU_SIGNAL_DIRTY_LINES:
	case PMEMU_SIGNAL_STORES:
		return cut->writes;
	case PMEMU_SIGNAL_INSTRUCTIONS:
		return cut->time;
	default:
		return BIT(signal) & PMEMU_CYCLE_SIGNALS ? cut->load_stalls :
							   cut->lines;
	}
}

/* The stalls on L1 that no load's miss accounts for are waits for prefetched lines. */
static u64 late_stalls(const u64 *signal)
{
	return pmemu_excess(signal[PMEMU_SIGNAL_L1_STALLS],
			    times(signal[PMEMU_SIGNAL_L3_STALLS],
				  LATENCY_PER_L3_STALL));
}

void pmemu_slice_cut(struct pmemu_counts *counts, const struct pmemu_cut *cut,
		     u64 serial)
{
	u32 dither = serial * DITHER_STEP % PMEMU_RATIO_ONE;
	u64 whole_ps = counts->busy_ps, *signal = counts->signal;
	u64 lines = part_of(pmemu_counts_lines(counts), cut->lines, dither);
	u64 late = late_stalls(signal);
	unsigned int i;

	signal[PMEMU_SIGNAL_L1_STALLS] -= late;
	for (i = 0; i < PMEMU_NR_SIGNALS; i++)
		signal[i] = part_of(signal[i], ratio_for(cut, i), dither);
	signal[PMEMU_SIGNAL_L1_STALLS] += part_of(late, cut->lines, dither);
	if (counts->signals & PMEMU_SIGNAL(PREFETCHES))
		signal[PMEMU_SIGNAL_PREFETCHES] =
			pmemu_excess(lines, signal[PMEMU_SIGNAL_L3_MISSES]);
	counts->written_lines = part_of(counts->written_lines, cut->writes,
					dither);
	counts->cycles = part_of(counts->cycles, cut->time, dither);
	counts->busy_ps = part_of(whole_ps, cut->time, dither);
	counts->rest_ps += whole_ps - counts->busy_ps;
}
