/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_BACKEND_H
#define PMEMU_BACKEND_H

#include "arch/refusal.h"
#include "kmod/pmu/x86/pmu.h"

/* Counts over some stretch of time. Reference cycles tick with the TSC. */
struct pmemu_reading {
	union {
		struct {
			u64 cycles;
			u64 ref_cycles;
			u64 signal[PMEMU_NR_SIGNALS];
		};
		u64 slot[PMEMU_NR_SLOTS];
	};
};

/**
 * struct pmemu_backend - a way to get at the counters
 * @id: its number in the protocol
 * @claim: take the machine's counters; may sleep
 * @release: undo @claim
 * @cpu_claim: save this CPU's registers. -EBUSY if someone is using them.
 *	Optional.
 * @cpu_open: get what a plan needs beyond the programmed one. -EBUSY if other
 *	users leave no room. What the plan does not need may stop counting until
 *	@cpu_close. Optional; also a trial, while nothing is claimed.
 * @cpu_program: count the plan from now on, in place of any earlier one. After
 *	a failure, reading is safe but means nothing.
 * @cpu_close: let go of what the programmed plan does not need; with @cpu_open
 * @cpu_release: undo @cpu_claim and @cpu_program
 * @cpu_read: for the plan's readers from @first up to @end, add the counts since
 *	their last reading, or @cpu_program, to their slots in @sum. This is on
 *	the context-switch path, and writes no register.
 * @cpu_check: 0 if those readers are still being counted, -EIO if a control register
 *	has changed, -EBUSY if another user has taken a counter. It may look at more.
 * @cpu_arm: call pmemu_overflow_raise() once, after @count more of @reader's, unless
 *	it is armed for not many more. The readers have just been read. No count is
 *	lost by that. False if it cannot.
 * @cpu_resume: after that call, start what the interrupt has stopped. Optional.
 *
 * The cpu_ calls act on the calling CPU. @cpu_open and @cpu_close may sleep and
 * need the CPU hotplug lock; the others need interrupts off.
 */
struct pmemu_backend {
	enum pmemu_backend_id id;
	int (*claim)(struct pmemu_refusal *why);
	void (*release)(void);
	int (*cpu_claim)(void);
	int (*cpu_open)(const struct pmemu_plan *plan);
	int (*cpu_program)(const struct pmemu_plan *plan);
	void (*cpu_close)(void);
	void (*cpu_release)(void);
	void (*cpu_read)(unsigned int first, unsigned int end, u64 *sum);
	int (*cpu_check)(unsigned int first, unsigned int end);
	bool (*cpu_arm)(unsigned int reader, u32 count);
	void (*cpu_resume)(void);
};

extern const struct pmemu_backend pmemu_direct_backend;
extern const struct pmemu_backend pmemu_perf_backend;

/* -EBUSY if a counter of this CPU is switched on, and -EIO if a register faults. */
int pmemu_direct_check_idle(void);

#endif
