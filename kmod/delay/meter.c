// SPDX-License-Identifier: GPL-2.0
/*
 * The hot paths: context switch, timer and system-call entry. They read the
 * counters and touch this CPU's data and the current thread's, and nothing else:
 * no register write, no allocation, no shared lock.
 *
 * The timer stays armed across switches, since arming it costs an MSR write, and
 * lapses when it finds no thread.
 */
#include <linux/hrtimer.h>
#include <linux/ptrace.h>
#include <linux/sched/clock.h>
#include <asm/irq_regs.h>

#include "kmod/delay/epoch.h"
#include "kmod/delay/meter.h"
#include "kmod/pmu/clock.h"
#include "kmod/delay/pay.h"
#include "kmod/pmu/x86/pmu.h"
#include "kmod/target/target.h"

/* In a guest, a system call reads the counters once the debt is this many readings. */
#define DEBT_PER_READING 4
#define READ_COST_TRIES 3

/* A tick can find a thread that has only just returned to user mode; ten cannot. */
#define UNCOUNTED_MAX_NS (10 * NSEC_PER_MSEC)
#define UNCOUNTED_TICK_MAX_NS (UNCOUNTED_MAX_NS / 10)

/**
 * struct meter - one CPU's state; touched only there
 * @backend: NULL while the CPU is not counting. Every hook tests this first. While
 *	it is set, all but @off_plan need interrupts off.
 * @off_plan: the last plan could not be programmed. It changes under
 *	pmemu_mutex or the hotplug lock, which keep the checks away.
 * @used: a thread has run here since the last check
 * @nr_clocks: as in the programmed plan
 * @nr_user: likewise
 * @nr_metered: likewise
 * @nr_readers: likewise
 * @has_both_modes: that plan counts for targets with and without kernel time
 * @read_cost_ns: what a reading takes, if a hypervisor traps it; else 0
 * @read_at_ns: when the counters were last read
 * @uncounted_ns: time in user mode since both clocks last advanced
 * @timer_due_ns: when @timer fires, or 0 if it is not armed
 * @timer: ends epochs
 * @unread: raw events' counts that their owners have yet to fetch
 * @unowned: takes the counts that are nobody's
 */
struct meter {
	const struct pmemu_backend *backend;
	bool off_plan;
	bool used;
	unsigned int nr_clocks, nr_user, nr_metered, nr_readers;
	bool has_both_modes;
	u64 read_cost_ns;
	u64 read_at_ns;
	u64 uncounted_ns;
	u64 timer_due_ns;
	struct hrtimer timer;
	u64 unread[PMEMU_MAX_RAW_EVENTS];
	struct pmemu_reading unowned;
};

static DEFINE_PER_CPU(struct meter, meter);

static noinline void read_own_mode(struct meter *cpu,
				   struct pmemu_thread *thread)
{
	bool with_kernel =
		pmemu_target_setup_rcu(thread->target)->device.kernel_time;
	u64 *own = thread->pending.slot, *other = cpu->unowned.slot;

	cpu->backend->cpu_read(0, cpu->nr_clocks, own);
	cpu->backend->cpu_read(cpu->nr_clocks, cpu->nr_user,
			       with_kernel ? other : own);
	cpu->backend->cpu_read(cpu->nr_user, cpu->nr_metered,
			       with_kernel ? own : other);
}

/* Gives the counts since the last reading to @thread, or to nobody. */
static void collect(struct meter *cpu, struct pmemu_thread *thread, u64 now_ns)
{
	if (unlikely(cpu->has_both_modes) && thread)
		read_own_mode(cpu, thread);
	else
		cpu->backend->cpu_read(0, cpu->nr_metered,
				       thread ? thread->pending.slot :
						cpu->unowned.slot);
	if (thread)
		thread->pending_run_ns += now_ns - cpu->read_at_ns;
	cpu->read_at_ns = now_ns;
}

/* Counters can stand still with their controls intact, as in a virtual machine. */
static void check_progress(struct meter *cpu, const struct pmemu_thread *thread)
{
	if (pmemu_clock_has_advanced(&thread->pending)) {
		cpu->uncounted_ns = 0;
		return;
	}
	/* A thread that is paying gets no further than the door of user mode. */
	if (pmemu_epoch_owed_ns(thread))
		return;
	cpu->uncounted_ns += min_t(u64, thread->pending_run_ns,
				   UNCOUNTED_TICK_MAX_NS);
	if (cpu->uncounted_ns > UNCOUNTED_MAX_NS)
		pmemu_target_degrade(thread->target, PMEMU_FAULT_COUNTS);
}

static void arm_timer(struct meter *cpu, u64 now_ns, u64 wait_ns)
{
	if (cpu->timer_due_ns && cpu->timer_due_ns <= now_ns + 2 * wait_ns)
		return;
	cpu->timer_due_ns = now_ns + wait_ns;
	hrtimer_start(&cpu->timer, ns_to_ktime(wait_ns),
		      HRTIMER_MODE_REL_PINNED_HARD);
}

static enum hrtimer_restart on_timer(struct hrtimer *timer)
{
	struct pmemu_thread *thread = __this_cpu_read(pmemu_current_thread);
	struct meter *cpu = container_of(timer, struct meter, timer);
	struct pt_regs *regs = get_irq_regs();
	bool in_user = regs && user_mode(regs);
	u64 now_ns = sched_clock();
	u64 wait_ns = 0;

	if (!thread) {
		cpu->timer_due_ns = 0;
		return HRTIMER_NORESTART;
	}
	if (current->flags & PF_VCPU)
		pmemu_target_degrade(thread->target, PMEMU_FAULT_VCPU);

	collect(cpu, thread, now_ns);
	if (in_user)
		check_progress(cpu, thread);
	if (pmemu_epoch_tick(thread) && in_user) {
		pmemu_pay_on_return(now_ns);
		wait_ns = pmemu_epoch_owed_ns(thread);
	}

	if (in_user)
		thread->made_syscall = false;
	wait_ns += pmemu_pace_next_ns(thread, now_ns);
	cpu->timer_due_ns = now_ns + wait_ns;
	hrtimer_set_expires(timer, ktime_add_ns(ktime_get(), wait_ns));
	return HRTIMER_RESTART;
}

void pmemu_meter_switch_to(const struct task_struct *next)
{
	struct pmemu_thread *leaving = __this_cpu_read(pmemu_current_thread);
	struct meter *cpu = this_cpu_ptr(&meter);
	struct pmemu_thread *thread;
	u64 now_ns, paying_ns;

	if (!cpu->backend)
		return;
	thread = pmemu_thread_find(next);
	if (thread && READ_ONCE(thread->paused))
		thread = NULL;
	if (thread == leaving)
		return;

	now_ns = sched_clock();
	collect(cpu, leaving, now_ns);
	if (unlikely(cpu->read_cost_ns) && leaving)
		pmemu_epoch_book_overhead(leaving, cpu->read_cost_ns);
	__this_cpu_write(pmemu_current_thread, thread);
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
	arm_timer(cpu, now_ns, paying_ns + pmemu_pace_next_ns(thread, now_ns));
}

void pmemu_meter_resync(void)
{
	unsigned long flags;

	local_irq_save(flags);
	pmemu_meter_switch_to(current);
	local_irq_restore(flags);
}

void pmemu_meter_close_epoch(void)
{
	struct pmemu_thread *thread;

	local_irq_disable();
	thread = __this_cpu_read(pmemu_current_thread);
	if (thread) {
		collect(this_cpu_ptr(&meter), thread, sched_clock());
		pmemu_epoch_close(thread);
	}
	local_irq_enable();
}

/* A trapped reading would slow a program of many system calls more than its device. */
static bool is_worth_reading(const struct meter *cpu,
			     const struct pmemu_thread *thread, u64 now_ns)
{
	u64 open_ns = thread->pending_run_ns + now_ns - cpu->read_at_ns;

	return likely(!cpu->read_cost_ns) ||
	       pmemu_pace_may_owe(thread, open_ns,
				  DEBT_PER_READING * cpu->read_cost_ns);
}

void pmemu_meter_syscall(bool is_exit)
{
	struct meter *cpu = this_cpu_ptr(&meter);
	struct pmemu_thread *thread;
	u64 now_ns;

	local_irq_disable();
	thread = __this_cpu_read(pmemu_current_thread);
	if (unlikely(!thread) || thread->target->no_inject) {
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

static void read_raw(struct meter *cpu)
{
	if (cpu->backend)
		cpu->backend->cpu_read(cpu->nr_metered, cpu->nr_readers,
				       cpu->unread);
}

void pmemu_meter_read_events(u32 handles, u64 sum[PMEMU_MAX_RAW_EVENTS])
{
	struct meter *cpu = this_cpu_ptr(&meter);
	unsigned long mask = handles;
	unsigned int handle;

	read_raw(cpu);
	for_each_set_bit(handle, &mask, PMEMU_MAX_RAW_EVENTS) {
		sum[handle] += cpu->unread[handle];
		cpu->unread[handle] = 0;
	}
}

bool pmemu_meter_needs_check(int number)
{
	const struct meter *cpu = per_cpu_ptr(&meter, number);

	return READ_ONCE(cpu->used) || !cpu->backend || cpu->off_plan;
}

unsigned long pmemu_meter_faults(void)
{
	struct meter *cpu = this_cpu_ptr(&meter);
	int err;

	WRITE_ONCE(cpu->used, !!__this_cpu_read(pmemu_current_thread));
	if (!cpu->backend || cpu->off_plan)
		return BIT(PMEMU_FAULT_CPU);
	err = cpu->backend->cpu_check(0, cpu->nr_metered);
	if (!err)
		return 0;
	return BIT(err == -EBUSY ? PMEMU_FAULT_COUNTER_LOST :
				   PMEMU_FAULT_REGISTERS);
}

bool pmemu_meter_events_intact(void)
{
	const struct meter *cpu = this_cpu_ptr(&meter);

	return cpu->nr_readers == cpu->nr_metered ||
	       !cpu->backend->cpu_check(cpu->nr_metered, cpu->nr_readers);
}

static u64 time_a_reading(struct meter *cpu)
{
	u64 least_ns = U64_MAX;
	int i;

	for (i = 0; i < READ_COST_TRIES; i++) {
		u64 start_ns = sched_clock();

		cpu->backend->cpu_read(0, cpu->nr_metered, cpu->unowned.slot);
		least_ns = min(least_ns, sched_clock() - start_ns);
	}
	return least_ns;
}

/* What the earlier plan has counted goes where it belongs first. */
static int program(struct meter *cpu, const struct pmemu_backend *backend,
		   const struct pmemu_plan *plan)
{
	int err = backend->cpu_open ? backend->cpu_open(plan) : 0;

	if (err)
		goto out_close;

	local_irq_disable();
	if (cpu->backend)
		collect(cpu, __this_cpu_read(pmemu_current_thread),
			sched_clock());
	read_raw(cpu);
	pmemu_clock_set(plan->clock);
	cpu->backend = backend;
	cpu->nr_clocks = plan->nr_clocks;
	cpu->nr_user = plan->nr_user;
	cpu->nr_metered = plan->nr_metered;
	cpu->nr_readers = plan->nr_readers;
	cpu->has_both_modes = plan->nr_clocks < plan->nr_user &&
			      plan->nr_user < plan->nr_metered;
	err = backend->cpu_program(plan);
	cpu->read_cost_ns = pmemu_pmu.is_guest && !err ? time_a_reading(cpu) :
							 0;
	local_irq_enable();

out_close:
	cpu->off_plan = err;
	if (backend->cpu_close)
		backend->cpu_close();
	return err;
}

/* From here on the hooks do nothing, and a timer that fires lapses. */
static void stop_counting(struct meter *cpu)
{
	const struct pmemu_backend *backend = cpu->backend;

	if (!backend)
		return;
	local_irq_disable();
	__this_cpu_write(pmemu_current_thread, NULL);
	backend->cpu_release();
	cpu->backend = NULL;
	local_irq_enable();

	if (backend->cpu_close)
		backend->cpu_close();
}

int pmemu_meter_replan(const struct pmemu_plan *plan)
{
	struct meter *cpu = this_cpu_ptr(&meter);

	return cpu->backend ? program(cpu, cpu->backend, plan) : 0;
}

int pmemu_meter_start(const struct pmemu_backend *backend,
		      const struct pmemu_plan *plan)
{
	struct meter *cpu = this_cpu_ptr(&meter);
	int err = 0;

	hrtimer_setup(&cpu->timer, on_timer, CLOCK_MONOTONIC,
		      HRTIMER_MODE_REL_PINNED_HARD);
	cpu->timer_due_ns = 0;
	cpu->uncounted_ns = 0;
	pmemu_pay_cpu_start();

	local_irq_disable();
	pmemu_clock_set(PMEMU_CLOCK_BOTH);
	if (backend->cpu_claim)
		err = backend->cpu_claim();
	local_irq_enable();

	err = err ?: program(cpu, backend, plan);
	if (err)
		stop_counting(cpu);
	return err;
}

void pmemu_meter_stop(void)
{
	struct meter *cpu = this_cpu_ptr(&meter);

	stop_counting(cpu);

	/* Left armed, the pinned timer would move to another CPU when this one dies. */
	hrtimer_cancel(&cpu->timer);
	pmemu_pay_cpu_stop();
}
