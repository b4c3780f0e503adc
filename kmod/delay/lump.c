// SPDX-License-Identifier: GPL-2.0
/*
 * It matters where a thread pays: a delay earned under a lock is lost if it is paid
 * while waiting for the lock again. An interrupt after so many stalls comes where the
 * stalls are, and in proportion to them.
 *
 * Each interrupt asks for the next, and the timer for the first. So they lapse by
 * themselves when the stalls end, when another task runs, and when the thread settles
 * its debts before they make a lump.
 */
#include "kmod/delay/lump.h"
#include "kmod/delay/pace.h"
#include "kmod/pmu/clock.h"
#include "kmod/pmu/overflow.h"

/* An interrupt's cost is credited, and this keeps the error of that small. */
#define LUMP_PER_COST 8
/* The timer's own lumps are no longer. */
#define LUMP_MAX_NS (100 * NSEC_PER_USEC)
#define COST_MAX_NS (20 * NSEC_PER_USEC)
#define COST_STEP_MIN_NS 16

/**
 * struct lump_cpu - touched only on its CPU
 * @expected: an overflow has been asked for, and has not come
 * @has_come: one has, since the timer last looked
 * @seen_ns: the median time from an NMI until its epoch is closed
 * @unseen_ns: the median of the rest of its time in the kernel
 */
struct lump_cpu {
	bool expected;
	bool has_come;
	u32 seen_ns;
	u32 unseen_ns;
};

static DEFINE_PER_CPU(struct lump_cpu, lump_cpu);

void pmemu_lump_cpu_start(void)
{
	*this_cpu_ptr(&lump_cpu) = (struct lump_cpu){};
}

/* The calibration is of the timer's interrupt, which has the shorter way in. */
u64 pmemu_lump_unseen_ns(const struct pmemu_thread *thread)
{
	return max(__this_cpu_read(lump_cpu.unseen_ns),
		   pmemu_thread_calibration(thread)->interrupt_cost_ns);
}

static u32 step_toward(u32 ns, bool up)
{
	u32 step_ns = max_t(u32, ns / 16, COST_STEP_MIN_NS);

	return up ? min_t(u32, ns + step_ns, COST_MAX_NS) :
		    ns - min(ns, step_ns);
}

void pmemu_lump_measure(const struct pmemu_thread *thread,
			const struct pmemu_tick *tick, u64 seen_ns)
{
	struct lump_cpu *cpu = this_cpu_ptr(&lump_cpu);

	cpu->seen_ns = step_toward(cpu->seen_ns, seen_ns > cpu->seen_ns);
	/* The last interrupt's cost is already out of the busy time. */
	if (pmemu_clock_is_exact())
		cpu->unseen_ns = step_toward(pmemu_lump_unseen_ns(thread),
					     tick->busy_ns > tick->user_ns);
}

/* 0 if the timer is to end all its epochs. */
static u64 lump_ns(const struct pmemu_thread *thread)
{
	u64 least_ns = max_t(u64, pmemu_overflow_interval_ns(),
			     READ_ONCE(thread->domain->epochs.min_ns));
	u64 cost_ns = __this_cpu_read(lump_cpu.seen_ns) +
		      pmemu_lump_unseen_ns(thread);

	if (least_ns > LUMP_MAX_NS || !pmemu_pace_spans(thread, LUMP_MAX_NS))
		return 0;
	return clamp_t(u64, LUMP_PER_COST * cost_ns, least_ns, LUMP_MAX_NS);
}

bool pmemu_lump_arm(const struct pmemu_thread *thread,
		    const struct pmemu_tick *tick, u64 now_ns)
{
	bool with_kernel =
		pmemu_domain_setup(thread->domain)->device.kernel_time;
	u64 goal_ns = lump_ns(thread), count;

	/* A wait for bandwidth does not follow the stalls. */
	if (!goal_ns || tick->service_ns || !tick->debt_ns ||
	    !tick->pacer_count || tick->owed_ns < goal_ns / 2)
		return false;
	count = pmemu_scale(tick->pacer_count, pmemu_pace_vary(goal_ns, now_ns),
			    tick->debt_ns);
	if (!pmemu_overflow_arm(tick->pacer, with_kernel, count, now_ns))
		return false;
	__this_cpu_write(lump_cpu.expected, true);
	return true;
}

bool pmemu_lump_can_wait(const struct pmemu_thread *thread,
			 const struct pmemu_tick *tick)
{
	return __this_cpu_read(lump_cpu.expected) && !tick->service_ns &&
	       tick->owed_ns && tick->owed_ns < lump_ns(thread) * 5 / 4;
}

void pmemu_lump_overflowed(void)
{
	__this_cpu_write(lump_cpu.expected, false);
	__this_cpu_write(lump_cpu.has_come, true);
}

bool pmemu_lump_keeps_pace(void)
{
	return this_cpu_xchg(lump_cpu.has_come, false) &&
	       __this_cpu_read(lump_cpu.expected);
}
