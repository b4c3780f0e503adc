// SPDX-License-Identifier: GPL-2.0
#include <asm/msr-index.h>

#include "meter_clock.h"
#include "regs.h"

/*
 * The two registers cannot be read at once, and an NMI, the firmware or a hypervisor
 * can come between the reads. A window must be this many times as long as that blur,
 * at either of its ends.
 */
#define WINDOW_PER_BLUR 256

/* No core's clock is this far from the TSC's: someone has written a register. */
#define RATIO_MAX 256

void pmemu_clock_ratio_start(struct pmemu_clock_ratio *ratio)
{
	/* The first ratio is that of all the time since reset. */
	*ratio = (struct pmemu_clock_ratio){ .cycles = 1, .ref_cycles = 1 };
	pmemu_clock_ratio_update(ratio);
}

void pmemu_clock_ratio_update(struct pmemu_clock_ratio *ratio)
{
	u64 aperf, mperf, mperf_after, cycles, ref_cycles;

	if (pmemu_regs_read(MSR_IA32_MPERF, &mperf))
		return;
	ref_cycles = mperf - ratio->mperf;
	if (ref_cycles / WINDOW_PER_BLUR <= ratio->blur ||
	    pmemu_regs_read(MSR_IA32_APERF, &aperf) ||
	    pmemu_regs_read(MSR_IA32_MPERF, &mperf_after) ||
	    ref_cycles / WINDOW_PER_BLUR <= mperf_after - mperf)
		return;

	cycles = aperf - ratio->aperf;
	if (aperf > ratio->aperf && mperf > ratio->mperf &&
	    cycles / RATIO_MAX < ref_cycles &&
	    ref_cycles / RATIO_MAX < cycles) {
		ratio->cycles = cycles;
		ratio->ref_cycles = ref_cycles;
	}
	ratio->aperf = aperf;
	ratio->mperf = mperf;
	ratio->blur = mperf_after - mperf;
}
