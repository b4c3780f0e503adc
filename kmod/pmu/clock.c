// SPDX-License-Identifier: GPL-2.0
#include <linux/bits.h>
#include <linux/errno.h>
#include <linux/percpu.h>
#include <linux/time64.h>
#include <asm/msr-index.h>
#include <asm/tsc.h>

#include "arch/arith.h"
#include "kmod/pmu/clock.h"
#include "kmod/pmu/x86/pmu.h"
#include "kmod/pmu/x86/regs.h"

/*
 * The two registers cannot be read at once, and an NMI, the firmware or a hypervisor
 * can come between the reads. A window must be this many times as long as that skew,
 * at either of its ends.
 */
#define WINDOW_PER_SKEW 256

/* Some 100 us. After a greater skew, the next window would be too long in coming. */
#define SKEW_MAX BIT(18)

/* No core's clock is this far from the TSC's: someone has written a register. */
#define RATIO_MAX 256

/* A single write to a register spoils a single window. */
#define FAILURES_MAX 3

/* Without the registers, only a stretch this long says anything about the rate. */
#define GUESS_MIN_NS (100 * NSEC_PER_USEC)
/* No core's clock is four times the TSC's. */
#define TURBO_MAX 4
/* The time is read a moment before the counters. */
#define TSC_SLACK BIT(17)

/**
 * struct clock_ratio - one CPU's; touched only there
 * @counted: the kind of cycles that has a counter
 * @aperf: the register when the ratio was last taken
 * @mperf: likewise
 * @skew: the ticks that may have passed between those two reads
 * @mperf_seen: that register at its last reading
 * @failures: attempts that failed since the last ratio
 * @cycles: with @ref_cycles, the latest ratio
 * @ref_cycles: see @cycles
 */
struct clock_ratio {
	enum pmemu_clock counted;
	u64 aperf, mperf, skew;
	u64 mperf_seen;
	unsigned int failures;
	u64 cycles, ref_cycles;
};

static DEFINE_PER_CPU(struct clock_ratio, clock_ratio);

/* -EAGAIN if it is too soon, and -EIO if a register faults or does not count. */
static int take_ratio(struct clock_ratio *ratio)
{
	u64 aperf, mperf, mperf_after, skew, cycles, ref_cycles;
	bool plausible;

	if (pmemu_regs_read(MSR_IA32_MPERF, &mperf) ||
	    mperf == ratio->mperf_seen)
		return -EIO;
	ratio->mperf_seen = mperf;
	ref_cycles = mperf - ratio->mperf;
	if (ref_cycles / WINDOW_PER_SKEW <= ratio->skew)
		return -EAGAIN;

	if (pmemu_regs_read(MSR_IA32_APERF, &aperf) ||
	    pmemu_regs_read(MSR_IA32_MPERF, &mperf_after))
		return -EIO;
	skew = mperf_after - mperf;
	if (ref_cycles / WINDOW_PER_SKEW <= skew || skew > SKEW_MAX)
		return -EAGAIN;

	cycles = aperf - ratio->aperf;
	plausible = aperf > ratio->aperf && mperf > ratio->mperf &&
		    cycles / RATIO_MAX < ref_cycles &&
		    ref_cycles / RATIO_MAX < cycles;
	ratio->aperf = aperf;
	ratio->mperf = mperf;
	ratio->skew = skew;
	if (!plausible)
		return -EIO;
	ratio->cycles = cycles;
	ratio->ref_cycles = ref_cycles;
	return 0;
}

static void update_ratio(struct clock_ratio *ratio)
{
	int err = take_ratio(ratio);

	if (!err)
		ratio->failures = 0;
	else if (err == -EIO && ratio->failures < FAILURES_MAX)
		ratio->failures++;
}

static u64 ticks_in(u64 ns)
{
	return pmemu_scale(ns, tsc_khz, NSEC_PER_MSEC);
}

/* In a guest without the registers: the clock is at least as fast as was ever seen. */
static void guess_ratio(struct clock_ratio *ratio, u64 cycles, u64 run_ns)
{
	u64 ticks = ticks_in(run_ns);

	if (run_ns >= GUESS_MIN_NS &&
	    cycles > pmemu_scale(ticks, ratio->cycles, ratio->ref_cycles)) {
		ratio->cycles = cycles;
		ratio->ref_cycles = ticks;
	}
}

void pmemu_clock_set(enum pmemu_clock counted)
{
	struct clock_ratio *ratio = this_cpu_ptr(&clock_ratio);

	if (counted == ratio->counted)
		return;
	/* The first ratio is that of all the time since reset. */
	*ratio = (struct clock_ratio){ counted, .cycles = 1, .ref_cycles = 1 };
	if (counted != PMEMU_CLOCK_BOTH && pmemu_pmu.has_aperf)
		update_ratio(ratio);
}

bool pmemu_clock_has_advanced(const struct pmemu_reading *reading)
{
	enum pmemu_clock counted = __this_cpu_read(clock_ratio.counted);

	return (reading->cycles || counted == PMEMU_CLOCK_REF_CYCLES) &&
	       (reading->ref_cycles || counted == PMEMU_CLOCK_CYCLES);
}

bool pmemu_clock_is_plausible(const struct pmemu_reading *reading, u64 run_ns)
{
	u64 ticks = ticks_in(run_ns);

	if (__this_cpu_read(clock_ratio.counted) == PMEMU_CLOCK_CYCLES)
		return reading->cycles <= TURBO_MAX * ticks + TSC_SLACK;
	return reading->ref_cycles <= 2 * ticks + TSC_SLACK;
}

void pmemu_clock_derive(struct pmemu_reading *reading, u64 run_ns, u64 cycles,
			u64 ref_cycles)
{
	enum pmemu_clock counted = __this_cpu_read(clock_ratio.counted);

	/* The rate is a mean, and the core may have sped up since. */
	if (counted == PMEMU_CLOCK_CYCLES)
		reading->ref_cycles =
			min(pmemu_scale(reading->cycles, ref_cycles, cycles),
			    ticks_in(run_ns));
	else if (counted == PMEMU_CLOCK_REF_CYCLES)
		reading->cycles = pmemu_scale(reading->ref_cycles, cycles,
					      ref_cycles);
}

bool pmemu_clock_complete(struct pmemu_reading *reading, u64 run_ns)
{
	struct clock_ratio *ratio = this_cpu_ptr(&clock_ratio);

	if (ratio->counted == PMEMU_CLOCK_BOTH)
		return true;
	if (pmemu_pmu.has_aperf)
		update_ratio(ratio);
	else
		guess_ratio(ratio, reading->cycles, run_ns);
	pmemu_clock_derive(reading, run_ns, ratio->cycles, ratio->ref_cycles);
	return ratio->failures < FAILURES_MAX;
}
