// SPDX-License-Identifier: GPL-2.0
/*
 * It matters where a thread pays: a delay earned under a lock is lost if it is paid
 * while waiting for the lock again. An interrupt after so many stalls comes where the
 * stalls are, and in proportion to them.
 *
 * Each interrupt asks for the next, and the timer for the first. So they lapse by
 * themselves when another task runs, and when the thread settles its debts before
 * they make a lump.
 */
#include <linux/sched/clock.h>
#include <asm/tsc.h>

#include "kmod/delay/lump.h"
#include "kmod/delay/pace.h"
#include "kmod/delay/pay.h"
#include "kmod/pmu/overflow.h"

/* An interrupt's cost is credited, and this keeps the error of that small. */
#define LUMP_PER_COST 8
/* A thread whose stalls are over pays in the end all the same. */
#define WAIT_MAX_NS (10 * NSEC_PER_MSEC)
#define COST_STEP_MIN_NS 16

/**
 * struct lump_cpu - touched only on its CPU
 * @target: the number of the one target that the rest is about, so that none can
 *	sway another's
 * @seen_ns: the median time from an NMI until its epoch is closed
 * @unseen_ns: that of the rest of its time in the kernel
 * @expected_until_ns: 0 unless an overflow has been asked for, and has not come
 * @raised_ns: when the last one came in user mode
 * @has_come: one has, since the timer last looked
 * @has_settled: likewise, a thread has settled a debt
 */
struct lump_cpu {
	u32 target;
	u32 seen_ns;
	u32 unseen_ns;
	u64 expected_until_ns;
	u64 raised_ns;
	bool has_come;
	bool has_settled;
};

static DEFINE_PER_CPU(struct lump_cpu, lump_cpu);

void pmemu_lump_cpu_start(void)
{
	*this_cpu_ptr(&lump_cpu) = (struct lump_cpu){};
}

/* The timer's interrupt, which is calibrated, is the first guess of the cost. */
static struct lump_cpu *cpu_for(const struct pmemu_thread *thread)
{
	struct lump_cpu *cpu = this_cpu_ptr(&lump_cpu);

	if (unlikely(cpu->target != thread->domain->id))
		*cpu = (struct lump_cpu){
			.target = thread->domain->id,
			.unseen_ns = pmemu_thread_calibration(thread)
					     ->interrupt_cost_ns,
		};
	return cpu;
}

static void step(u32 *ns, bool up)
{
	u32 step_ns = max_t(u32, *ns / 16, COST_STEP_MIN_NS);

	*ns = up ? min_t(u32, *ns + step_ns, PMEMU_PAY_OVERHEAD_MAX_NS) :
		   *ns - min(*ns, step_ns);
}

u64 pmemu_lump_measure(const struct pmemu_thread *thread,
		       const struct pmemu_tick *tick, u64 since_ns,
		       u64 raised_ns)
{
	struct lump_cpu *cpu = cpu_for(thread);

	step(&cpu->seen_ns, sched_clock() - raised_ns > cpu->seen_ns);
	/*
	 * From one overflow to the next, with its estimate taken out, a thread that did not
	 * call on the kernel should have been busy in user mode alone.
	 */
	if (since_ns == cpu->raised_ns && !tick->called_on_kernel)
		step(&cpu->unseen_ns, tick->busy_ns > tick->user_ns);
	cpu->raised_ns = raised_ns;
	return cpu->unseen_ns;
}

/* 0 if the timer is to end all its epochs. */
static u64 lump_ns(const struct pmemu_thread *thread)
{
	u64 least_ns = max_t(u64, pmemu_overflow_interval_ns(),
			     READ_ONCE(thread->domain->epochs.min_ns));
	const struct lump_cpu *cpu = cpu_for(thread);
	u64 cost_ns = cpu->seen_ns + cpu->unseen_ns;

	if (least_ns > PMEMU_LUMP_MAX_NS ||
	    !pmemu_pace_spans(thread, PMEMU_LUMP_MAX_NS))
		return 0;
	return clamp_t(u64, LUMP_PER_COST * cost_ns, least_ns,
		       PMEMU_LUMP_MAX_NS);
}

bool pmemu_lump_is_near(const struct pmemu_thread *thread,
			const struct pmemu_tick *tick)
{
	return tick->owed_ns >= lump_ns(thread) / 2;
}

static bool ask(const struct pmemu_thread *thread, enum pmemu_signal signal,
		u64 count, u64 now_ns)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);

	return pmemu_overflow_arm(signal, setup->device.kernel_time, count,
				  now_ns);
}

static void expect(u64 now_ns)
{
	__this_cpu_write(lump_cpu.expected_until_ns, now_ns + WAIT_MAX_NS);
}

bool pmemu_lump_arm(const struct pmemu_thread *thread,
		    const struct pmemu_tick *tick, u64 now_ns)
{
	u64 goal_ns = lump_ns(thread);

	/* A wait for bandwidth does not follow the stalls, nor does a load. */
	if (!goal_ns || tick->service_ns || tick->load_ns > 2 * tick->debt_ns ||
	    !tick->debt_ns || !tick->pacer_count ||
	    !pmemu_lump_is_near(thread, tick))
		return false;
	if (!ask(thread, tick->pacer,
		 pmemu_scale(tick->pacer_count,
			     pmemu_pace_vary(goal_ns, now_ns), tick->debt_ns),
		 now_ns))
		return false;
	expect(now_ns);
	return true;
}

/* With no stalls to go by yet, they are taken to be like the calibration's. */
static bool ask_after_debt(const struct pmemu_thread *thread, u64 debt_ns,
			   u64 now_ns)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);
	const struct pmemu_calibration *calibration =
		pmemu_thread_calibration(thread);
	u64 miss_ps = pmemu_extra_ps(setup->device.read_latency_ns,
				     calibration) *
		      pmemu_device_slow_bp(&setup->device) / PMEMU_WHOLE_BP;
	u64 misses = pmemu_scale(debt_ns, PS_PER_NS, miss_ps);

	if (!misses)
		return false;
	/* One counter interrupts at a time, and this one sees stores too. */
	if (setup->budget.signals & PMEMU_SIGNAL(READ_LINES) &&
	    ask(thread, PMEMU_SIGNAL_READ_LINES, misses, now_ns))
		return true;
	if (!(setup->budget.signals & PMEMU_SIGNAL(L3_STALLS)))
		return ask(thread, PMEMU_SIGNAL_L3_MISSES, misses, now_ns);
	return ask(thread, PMEMU_SIGNAL_L3_STALLS,
		   pmemu_scale(misses * calibration->stall_per_miss_ps, tsc_khz,
			       PS_PER_NS * NSEC_PER_MSEC),
		   now_ns);
}

void pmemu_lump_watch(const struct pmemu_thread *thread, u64 now_ns)
{
	struct lump_cpu *cpu = cpu_for(thread);
	u64 goal_ns;

	if (now_ns < cpu->expected_until_ns || thread->domain->no_inject)
		return;
	goal_ns = cpu->has_settled ? 0 : lump_ns(thread);
	cpu->has_settled = false;
	if (goal_ns && ask_after_debt(thread, goal_ns, now_ns))
		expect(now_ns);
}

/* It is not expected, so the timer may still ask for a nearer one. */
void pmemu_lump_guard(const struct pmemu_thread *thread, u64 now_ns)
{
	if (!cpu_for(thread)->has_settled && lump_ns(thread))
		ask_after_debt(thread, PMEMU_PAY_SYSCALL_NS / 2, now_ns);
}

void pmemu_lump_settled(const struct pmemu_thread *thread)
{
	cpu_for(thread)->has_settled = true;
}

bool pmemu_lump_can_wait(const struct pmemu_thread *thread,
			 const struct pmemu_tick *tick, u64 now_ns)
{
	return now_ns < cpu_for(thread)->expected_until_ns &&
	       !tick->service_ns && tick->owed_ns &&
	       tick->owed_ns < lump_ns(thread) * 5 / 4;
}

void pmemu_lump_overflowed(void)
{
	__this_cpu_write(lump_cpu.expected_until_ns, 0);
	__this_cpu_write(lump_cpu.has_come, true);
}

bool pmemu_lump_keeps_pace(void)
{
	return this_cpu_xchg(lump_cpu.has_come, false) &&
	       __this_cpu_read(lump_cpu.expected_until_ns);
}
