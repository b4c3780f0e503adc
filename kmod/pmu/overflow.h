/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An interrupt after so many more counts of a signal. Each call acts on the calling
 * CPU, with interrupts off unless it says otherwise.
 */
#ifndef PMEMU_PMU_OVERFLOW_H
#define PMEMU_PMU_OVERFLOW_H

#include <linux/ptrace.h>

#include "arch/x86/plan.h"

/*
 * From the hotplug thread, before the counters start and after they stop. @handler
 * runs in a hard interrupt soon after an overflow. It is given the NMI's sched_clock()
 * if that came in user mode, and else 0.
 */
void pmemu_overflow_cpu_start(void (*handler)(u64 raised_ns));
void pmemu_overflow_cpu_stop(void);

/* Whether @plan's @reader may be armed. From any context. */
bool pmemu_overflow_may_use(const struct pmemu_plan *plan, unsigned int reader);

/* As @plan is programmed. */
void pmemu_overflow_follow(const struct pmemu_plan *plan);

/* The least mean time between two interrupts. */
u64 pmemu_overflow_interval_ns(void);

/*
 * Asks for one interrupt, on one of PMEMU_PACING_SIGNALS. An earlier request for that
 * signal stands. Returns whether one is now to be expected.
 */
bool pmemu_overflow_arm(enum pmemu_signal signal, bool with_kernel, u64 count,
			u64 now_ns);

/* For the back ends, in the NMI. */
void pmemu_overflow_raise(struct pt_regs *regs);

/* For them too, but not in the NMI: the interrupts have come too often. */
void pmemu_overflow_slow_down(void);

#endif
