// SPDX-License-Identifier: GPL-2.0
#include <linux/bits.h>
#include <linux/errno.h>
#include <asm/msr-index.h>

#include "meter_clock.h"
#include "regs.h"

/*
 * The two registers cannot be read at once, and an NMI, the firmware or a hypervisor
 * can come between the reads. A window must be this many times as long as that blur,
 * at either of its ends.
 */
#define WINDOW_PER_BLUR 256

/* Some 100 us. After a greater blur, the next window would be too long in coming. */
#define BLUR_MAX BIT(18)

/* No core's clock is this far from the TSC's: someone has written a register. */
#define RATIO_MAX 256

/* A single write to a register spoils a single window. */
#define FAILURES_MAX 3

/* -EAGAIN if it is too soon, and -EIO if a register faults or does not count. */
static int take_ratio(struct pmemu_clock_ratio *ratio)
{
	u64 aperf, mperf, mperf_after, blur, cycles, ref_cycles;
	bool plausible;

	if (pmemu_regs_read(MSR_IA32_MPERF, &mperf) ||
	    mperf == ratio->mperf_seen)
		return -EIO;
	ratio->mperf_seen = mperf;
	ref_cycles = mperf - ratio->mperf;
	if (ref_cycles / WINDOW_PER_BLUR <= ratio->blur)
		return -EAGAIN;

	if (pmemu_regs_read(MSR_IA32_APERF, &aperf) ||
	    pmemu_regs_read(MSR_IA32_MPERF, &mperf_after))
		return -EIO;
	blur = mperf_after - mperf;
	if (ref_cycles / WINDOW_PER_BLUR <= blur || blur > BLUR_MAX)
		return -EAGAIN;

	cycles = aperf - ratio->aperf;
	plausible = aperf > ratio->aperf && mperf > ratio->mperf &&
		    cycles / RATIO_MAX < ref_cycles &&
		    ref_cycles / RATIO_MAX < cycles;
	ratio->aperf = aperf;
	ratio->mperf = mperf;
	ratio->blur = blur;
	if (!plausible)
		return -EIO;
	ratio->cycles = cycles;
	ratio->ref_cycles = ref_cycles;
	return 0;
}

void pmemu_clock_ratio_start(struct pmemu_clock_ratio *ratio)
{
	/* The first ratio is that of all the time since reset. */
	*ratio = (struct pmemu_clock_ratio){ .cycles = 1, .ref_cycles = 1 };
	pmemu_clock_ratio_update(ratio);
}

bool pmemu_clock_ratio_update(struct pmemu_clock_ratio *ratio)
{
	int err = take_ratio(ratio);

	if (!err)
		ratio->failures = 0;
	else if (err == -EIO && ratio->failures < FAILURES_MAX)
		ratio->failures++;
	return ratio->failures < FAILURES_MAX;
}
