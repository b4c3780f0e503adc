/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where only one kind of cycles is counted, APERF and MPERF give the other: the
 * first ticks with the core's clock and the second with the TSC, in any mode.
 */
#ifndef PMEMU_METER_CLOCK_H
#define PMEMU_METER_CLOCK_H

#include <linux/types.h>

/**
 * struct pmemu_clock_ratio - one CPU's; touched only there, with interrupts off
 * @aperf: the register when the ratio was last taken
 * @mperf: likewise
 * @blur: the ticks that may have passed between those two reads
 * @mperf_seen: that register at its last reading
 * @failures: attempts that failed since the last ratio
 * @cycles: with @ref_cycles, the latest ratio
 * @ref_cycles: see @cycles
 */
struct pmemu_clock_ratio {
	u64 aperf, mperf, blur;
	u64 mperf_seen;
	unsigned int failures;
	u64 cycles, ref_cycles;
};

void pmemu_clock_ratio_start(struct pmemu_clock_ratio *ratio);

/*
 * Takes the ratio of the time since the last one, if that is long enough. Returns
 * false while the registers keep failing.
 */
bool pmemu_clock_ratio_update(struct pmemu_clock_ratio *ratio);

#endif
