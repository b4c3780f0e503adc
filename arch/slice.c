// SPDX-License-Identifier: GPL-2.0
#include "arch/slice.h"

/* PMEMU_RATIO_ONE over the golden ratio: its multiples are spread evenly, however few. */
#define DITHER_STEP 40503

static u64 part_of(u64 count, u32 ratio, u32 dither)
{
	return ((unsigned __int128)count * ratio + dither) >>
	       __builtin_ctz(PMEMU_RATIO_ONE);
}

void pmemu_slice_cut(struct pmemu_counts *counts, u32 slow_bp, u64 serial)
{
	u32 ratio = (slow_bp * PMEMU_RATIO_ONE + PMEMU_WHOLE_BP / 2) /
		    PMEMU_WHOLE_BP;
	u32 dither = serial * DITHER_STEP % PMEMU_RATIO_ONE;
	u64 whole_ps = counts->busy_ps;
	unsigned int i;

	for (i = 0; i < PMEMU_NR_SIGNALS; i++)
		counts->signal[i] = part_of(counts->signal[i], ratio, dither);
	counts->written_lines = part_of(counts->written_lines, ratio, dither);
	counts->cycles = part_of(counts->cycles, ratio, dither);
	counts->busy_ps = part_of(whole_ps, ratio, dither);
	counts->rest_ps += whole_ps - counts->busy_ps;
}
