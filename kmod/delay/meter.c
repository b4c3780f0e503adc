// SPDX-License-Identifier: GPL-2.0
/*
 * The hot paths: context switch, timer, overflow and system-call entry. They read the
 * counters and touch this CPU's data and the current thread's, and nothing else:
 * no allocation, no shared lock, and no register write but to ask for an overflow.
 *
 * The timer stays armed across switches, since arming it costs an MSR write, and
 * lapses when it finds no thread.
 */
#include <linux/hrtimer.h>
#include <linux/ptrace.h>
#include <linux/sched/clock.h>
#include <linux/smp.h>
#include <asm/irq_regs.h>

#include "kmod/delay/epoch.h"
#include "kmod/delay/lump.h"
#include "kmod/delay/meter.h"
#include "kmod/delay/pace.h"
#include "kmod/delay/pay.h"
#include "kmod/delay/sample.h"
#include "kmod/delay/turns.h"
#include "kmod/pmu/clock.h"

/* In a guest, a system call reads the counters once the debt is this many readings. */
#define DEBT_PER_READING 4

/*
 * Counters stand still if this much user time passes with no cycle counted. One tick
 * proves nothing, as the thread may only just have left the kernel: it takes ten.
 */
#define UNCOUNTED_MAX_NS (10 * NSEC_PER_MSEC)
#define UNCOUNTED_TICK_MAX_NS (UNCOUNTED_MAX_NS / 10)

/**
 * struct epoch_timer - ends epochs on one CPU; touched only there, interrupts off
 * @hrtimer: pinned
 * @due_ns: when it fires, or 0 if it is not armed
 * @uncounted_ns: time in user mode since both clocks last advanced
 */
struct epoch_timer {
	struct hrtimer hrtimer;
	u64 due_ns;
	u64 uncounted_ns;
};

static DEFINE_PER_CPU(struct epoch_timer, epoch_timer);

static noinline void read_own_mode(struct pmemu_counters *cpu,
				   struct pmemu_thread *thread)
{
	bool with_kernel =
		pmemu_domain_setup(thread->domain)->device.kernel_time;
	u64 *own = thread->pending.slot, *other = cpu->unowned.slot;

	cpu->backend->cpu_read(0, cpu->nr_clocks, own);
	cpu->backend->cpu_read(cpu->nr_clocks, cpu->nr_user,
			       with_kernel ? other : own);
	cpu->backend->cpu_read(cpu->nr_user, cpu->nr_metered,
			       with_kernel ? own : other);
}

/* Gives the counts since the last reading to @thread, or to nobody. */
static void collect(struct pmemu_counters *cpu, struct pmemu_thread *thread,
		    u64 now_ns)
{
	if (unlikely(cpu->has_both_modes) && thread)
		read_own_mode(cpu, thread);
	else
		cpu->backend->cpu_read(0, cpu->nr_metered,
				       thread ? thread->pending.slot :
						cpu->unowned.slot);
	if (thread)
		thread->pending_run_ns += now_ns - cpu->read_at_ns;
	WRITE_ONCE(cpu->read_at_ns, now_ns);
}

/* Counters can stand still with their controls intact, as in a virtual machine. */
static void check_progress(struct epoch_timer *timer,
			   const struct pmemu_thread *thread)
{
	if (pmemu_clock_has_advanced(&thread->pending)) {
		timer->uncounted_ns = 0;
		return;
	}
	/* A thread that is paying gets no further than the door of user mode. */
	if (pmemu_epoch_owed_ns(thread))
		return;
	timer->uncounted_ns += min_t(u64, thread->pending_run_ns,
				     UNCOUNTED_TICK_MAX_NS);
	if (timer->uncounted_ns > UNCOUNTED_MAX_NS)
		pmemu_domain_degrade(thread->domain, PMEMU_FAULT_COUNTS);
}

static void start_timer(u64 now_ns, u64 wait_ns)
{
	__this_cpu_write(epoch_timer.due_ns, now_ns + wait_ns);
	hrtimer_start(this_cpu_ptr(&epoch_timer.hrtimer), ns_to_ktime(wait_ns),
		      HRTIMER_MODE_REL_PINNED_HARD);
}

static void arm_timer(u64 now_ns, u64 wait_ns)
{
	u64 due_ns = __this_cpu_read(epoch_timer.due_ns);

	if (!due_ns || due_ns > now_ns + 2 * wait_ns)
		start_timer(now_ns, wait_ns);
}

/* That takes a register write, so it waits until the timer is near. */
void pmemu_meter_put_off_timer(const struct pmemu_thread *thread, u64 now_ns)
{
	if (pmemu_pace_is_resting(thread) &&
	    __this_cpu_read(epoch_timer.due_ns) < now_ns + thread->epoch_ns / 4)
		start_timer(now_ns, pmemu_pace_next_ns(thread, now_ns));
}

/* A payment is timed whole, with the interrupts that come into it. */
static u64 untimed_cost_ns(const struct pmemu_thread *thread)
{
	return pmemu_pay_is_under_way() ?
		       0 :
		       pmemu_thread_calibration(thread)->interrupt_cost_ns;
}

static noinline void keep_sampling(struct pmemu_thread *thread, bool in_user,
				   u64 now_ns)
{
	pmemu_turns_tick(thread, now_ns);
	if (in_user && pmemu_sample_is_waiting(thread))
		pmemu_pay_for_sample(now_ns);
}

static enum hrtimer_restart on_timer(struct hrtimer *hrtimer)
{
	struct pmemu_thread *thread = pmemu_current_thread();
	struct epoch_timer *timer = container_of(hrtimer, struct epoch_timer,
						 hrtimer);
	struct pt_regs *regs = get_irq_regs();
	bool in_user = regs && user_mode(regs);
	u64 now_ns = sched_clock();
	struct pmemu_tick tick;
	u64 wait_ns = 0;
	bool pay;

	if (!thread) {
		timer->due_ns = 0;
		return HRTIMER_NORESTART;
	}
	if (current->flags & PF_VCPU && !pmemu_pay_is_under_way())
		pmemu_domain_degrade(thread->domain, PMEMU_FAULT_VCPU);

	collect(this_cpu_ptr(&pmemu_counters), thread, now_ns);
	if (in_user)
		check_progress(timer, thread);
	else
		pmemu_pay_book_spin(thread, now_ns);
	pmemu_epoch_tick(thread, &tick);
	pay = !pmemu_lump_can_wait(thread, &tick, now_ns);
	/* Interrupting a thread that may only be waiting holds nobody up. */
	pmemu_epoch_book_interrupt(thread, untimed_cost_ns(thread),
				   pay || tick.debt_ns);
	if (pmemu_lump_keeps_pace())
		pmemu_pace_rest(thread);
	else
		pmemu_pace_tick(thread, &tick);
	if (pay && in_user && pmemu_epoch_owed_ns(thread)) {
		pmemu_lump_arm(thread, &tick, now_ns);
		pmemu_pay_on_return(now_ns);
		wait_ns = pmemu_epoch_owed_ns(thread);
	}

	if (!tick.service_ns)
		pmemu_lump_watch(thread, now_ns);
	if (unlikely(thread->is_sampled))
		keep_sampling(thread, in_user, now_ns);

	if (in_user)
		thread->made_syscall = false;
	wait_ns += pmemu_pace_next_ns(thread, now_ns);
	timer->due_ns = now_ns + wait_ns;
	hrtimer_set_expires(hrtimer, ktime_add_ns(ktime_get(), wait_ns));
	return HRTIMER_RESTART;
}

static void on_cpu_overflow(u64 raised_ns)
{
	struct pmemu_counters *cpu = this_cpu_ptr(&pmemu_counters);
	struct pmemu_thread *thread = pmemu_current_thread();
	u64 since_ns = cpu->read_at_ns, now_ns = sched_clock(), cost_ns;
	struct pmemu_tick tick;
	bool in_user;

	pmemu_lump_overflowed();
	if (!thread || thread->domain->no_inject)
		return;
	/* Another interrupt may have come first, and even a switch. */
	in_user = raised_ns > since_ns && pmemu_pay_is_outside_syscall();
	/* The time since the NMI is booked later, and so belongs to the next epoch. */
	collect(cpu, thread, in_user ? raised_ns : now_ns);
	/* The timer may then find nothing but payments. */
	if (in_user)
		check_progress(this_cpu_ptr(&epoch_timer), thread);
	else
		pmemu_pay_book_spin(thread, now_ns);
	pmemu_epoch_tick(thread, &tick);
	cost_ns = in_user ? pmemu_lump_measure(thread, &tick, since_ns,
					       raised_ns) :
			    untimed_cost_ns(thread);
	pmemu_epoch_book_interrupt(thread, cost_ns, true);
	if (in_user) {
		thread->made_syscall = false;
		pmemu_pay_on_return(raised_ns);
	}
	if (unlikely(thread->is_sampled))
		keep_sampling(thread, in_user, now_ns);

	/* Its system calls have been collecting the debt, and can go on. */
	if (tick.called_on_kernel && !pmemu_lump_is_near(thread, &tick)) {
		pmemu_lump_guard(thread, now_ns);
		return;
	}
	pmemu_pace_follow(thread, &tick);
	if (in_user && pmemu_lump_arm(thread, &tick, now_ns))
		return;
	/* It may have met the timer, which took its counts and is waiting for it. */
	if (!in_user && pmemu_pay_is_outside_syscall())
		pmemu_lump_watch(thread, now_ns);
	arm_timer(now_ns, pmemu_epoch_owed_ns(thread) +
				  pmemu_pace_next_ns(thread, now_ns));
}

/* The sampler is not armed again for any other task, and so lapses. */
void pmemu_meter_sample(const struct pmemu_sample *sample)
{
	struct pmemu_thread *thread = pmemu_current_thread();

	if (!thread || thread != sample->owner || !thread->is_sampled)
		return;
	pmemu_sample_take(thread, sample);
	pmemu_turns_sampled(thread, sample, sample->raised_ns);
	pmemu_epoch_book_reading(thread, untimed_cost_ns(thread));
	if (pmemu_sample_is_waiting(thread) && pmemu_pay_is_outside_syscall())
		pmemu_pay_for_sample(sample->raised_ns);
	else if (!pmemu_pay_is_under_way())
		pmemu_epoch_book_reading(thread,
					 sched_clock() - sample->raised_ns);
}

/*
 * In a guest, a thread that sleeps is held up by one reading: that of its wake-up, or
 * the one before, if the wake-up came during it. The CPU has then only been idle for a
 * moment, and the thread may have what was counted since.
 */
static noinline void collect_in_guest(struct pmemu_counters *cpu,
				      struct pmemu_thread *leaving,
				      const struct task_struct *next,
				      u64 now_ns)
{
	bool was_idle = cpu->went_idle;

	cpu->went_idle = is_idle_task(next);
	if (was_idle && now_ns - cpu->read_at_ns < 2 * cpu->read_cost_ns)
		return;
	collect(cpu, leaving, now_ns);
	if (leaving)
		pmemu_epoch_book_reading(leaving, cpu->read_cost_ns);
}

void pmemu_meter_switch_to(const struct task_struct *next)
{
	struct pmemu_thread *leaving = pmemu_current_thread();
	struct pmemu_counters *cpu = this_cpu_ptr(&pmemu_counters);
	struct pmemu_thread *thread;
	u64 now_ns, paying_ns;

	if (!cpu->backend)
		return;
	thread = pmemu_thread_find(next);
	if (thread && READ_ONCE(thread->paused))
		thread = NULL;
	if (thread == leaving) {
		cpu->went_idle = false;
		return;
	}

	now_ns = sched_clock();
	if (unlikely(cpu->read_cost_ns))
		collect_in_guest(cpu, leaving, next, now_ns);
	else
		collect(cpu, leaving, now_ns);
	WRITE_ONCE(cpu->owner, thread);
	pmemu_pay_interrupted();
	if (!thread)
		return;

	WRITE_ONCE(cpu->used, true);
	pmemu_epoch_move(thread, pmemu_pmu_core_type());
	/* A resync's interrupt may have cut into KVM's use of the notifier list. */
	paying_ns = in_task() ? pmemu_epoch_owed_ns(thread) : 0;
	if (paying_ns)
		pmemu_pay_on_return(0);
	/* The epoch begins once the debt is paid. */
	arm_timer(now_ns, paying_ns + pmemu_pace_next_ns(thread, now_ns));
}

void pmemu_meter_resync(void)
{
	unsigned long flags;

	local_irq_save(flags);
	pmemu_meter_switch_to(current);
	local_irq_restore(flags);
}

static void resync_cpu(void *unused)
{
	pmemu_meter_resync();
}

void pmemu_meter_resync_all(void)
{
	on_each_cpu(resync_cpu, NULL, true);
}

void pmemu_meter_collect(u64 now_ns)
{
	collect(this_cpu_ptr(&pmemu_counters), pmemu_current_thread(), now_ns);
}

void pmemu_meter_close_epoch(void)
{
	struct pmemu_thread *thread;

	local_irq_disable();
	thread = pmemu_current_thread();
	if (thread) {
		pmemu_meter_collect(sched_clock());
		pmemu_epoch_close(thread);
	}
	local_irq_enable();
}

/* A trapped reading would slow a program of many system calls more than its device. */
static bool is_worth_reading(const struct pmemu_counters *cpu,
			     const struct pmemu_thread *thread, u64 now_ns)
{
	u64 open_ns = thread->pending_run_ns + now_ns - cpu->read_at_ns;

	return likely(!cpu->read_cost_ns) ||
	       pmemu_pace_may_owe(thread, open_ns,
				  DEBT_PER_READING * cpu->read_cost_ns);
}

void pmemu_meter_syscall(bool is_exit)
{
	struct pmemu_counters *cpu = this_cpu_ptr(&pmemu_counters);
	struct pmemu_thread *thread;
	u64 now_ns;

	local_irq_disable();
	thread = pmemu_current_thread();
	if (unlikely(!thread) || thread->domain->no_inject) {
		if (thread)
			thread->made_syscall = true;
		local_irq_enable();
		return;
	}
	now_ns = sched_clock();
	if (is_exit || is_worth_reading(cpu, thread, now_ns)) {
		collect(cpu, thread, now_ns);
		/* Closing takes divisions, which a compute-bound thread is spared. */
		if (cpu->read_cost_ns ||
		    pmemu_model_may_delay(thread->pending.signal))
			pmemu_epoch_close(thread);
	}
	thread->made_syscall = true;
	pmemu_pay_before_syscall(thread, now_ns, is_exit);
}

static void on_cpu_start(void)
{
	struct epoch_timer *timer = this_cpu_ptr(&epoch_timer);

	*timer = (struct epoch_timer){};
	hrtimer_setup(&timer->hrtimer, on_timer, CLOCK_MONOTONIC,
		      HRTIMER_MODE_REL_PINNED_HARD);
	pmemu_pay_cpu_start();
	pmemu_lump_cpu_start();
}

static void on_cpu_collect(void)
{
	pmemu_meter_collect(sched_clock());
}

static void on_cpu_stop(void)
{
	/* Left armed, the pinned timer would move to another CPU when this one dies. */
	hrtimer_cancel(this_cpu_ptr(&epoch_timer.hrtimer));
	pmemu_pay_cpu_stop();
}

const struct pmemu_meter_ops pmemu_meter_ops = {
	.cpu_start = on_cpu_start,
	.cpu_collect = on_cpu_collect,
	.cpu_overflow = on_cpu_overflow,
	.cpu_stop = on_cpu_stop,
};
