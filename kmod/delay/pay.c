// SPDX-License-Identifier: GPL-2.0
/*
 * A thread pays by spinning on its own CPU, as a stalled thread would occupy it.
 *
 * It pays on its way back to user space, in a user-return notifier. That runs
 * after the checks for a reschedule and for signals, and with interrupts off, so
 * it spins one short slice. If debt remains it sends its own CPU an interrupt,
 * which is taken before the next user instruction and leads through those checks
 * to the next slice.
 *
 * It also pays on entering a system call, before others can see its progress.
 *
 * The spin stands for stalls in user mode, so it is accounted as KVM accounts a
 * guest: that is the one way to make time in the kernel a task's user time.
 *
 * The clock is the raw sched_clock(), compared on one CPU only. Where the TSC is
 * marked unstable, local_clock() stops when a tick is due until that tick is
 * served, so a slice that spun on it with interrupts off would never end.
 */
#include <linux/irq_work.h>
#include <linux/ptrace.h>
#include <linux/sched/clock.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/user-return-notifier.h>
#include <linux/vtime.h>
#include <asm/syscall.h>
#include <asm/tsc.h>

#include "kmod/delay/epoch.h"
#include "kmod/delay/pay.h"
#include "kmod/delay/sample.h"

#define SLICE_NS (40 * NSEC_PER_USEC)
/* A system call's spin looks this often for a reason to stop. */
#define POLL_NS NSEC_PER_USEC
/* An exit is the last chance, so it spins on for as long as nobody waits. */
#define EXIT_NS (100 * NSEC_PER_MSEC)

/**
 * struct payer - one CPU's means to pay; touched only there, interrupts off
 * @notifier: belongs to the CPU, and so fires for whichever task runs
 * @registered: whether @notifier is
 * @in_user_time: current has PF_VCPU from us; never across a context switch
 * @next_slice: the interrupt between two slices
 * @overhead_since_ns: see pmemu_pay_on_return()
 * @spin_booked_ns: until when a system call's spin has been booked; 0 outside one
 */
struct payer {
	struct user_return_notifier notifier;
	bool registered;
	bool in_user_time;
	struct irq_work next_slice;
	u64 overhead_since_ns;
	u64 spin_booked_ns;
};

static DEFINE_PER_CPU(struct payer, payer);

static void begin_user_time(struct payer *cpu)
{
	if (!cpu->in_user_time)
		vtime_account_guest_enter();
	cpu->in_user_time = true;
}

static void end_user_time(struct payer *cpu)
{
	if (likely(!cpu->in_user_time))
		return;
	vtime_account_guest_exit();
	cpu->in_user_time = false;
}

bool pmemu_pay_is_under_way(void)
{
	return __this_cpu_read(payer.in_user_time);
}

/* Any other entry from user mode leaves -1 as the call's number. */
bool pmemu_pay_is_outside_syscall(void)
{
	return syscall_get_nr(current, current_pt_regs()) == -1;
}

static void unregister_notifier(struct payer *cpu)
{
	if (cpu->registered)
		user_return_notifier_unregister(&cpu->notifier);
	cpu->registered = false;
	cpu->overhead_since_ns = 0;
}

/* With no call, whose stores to the stack would draw nearly all samples of stores. */
static void spin(u64 ns)
{
	u64 start = rdtsc(), cycles = ns * tsc_khz / NSEC_PER_MSEC;

	do
		cpu_relax();
	while (rdtsc() - start < cycles);
}

/* Returns the time at which it ended. */
static u64 pay_slice(struct pmemu_thread *thread, u64 overhead_since_ns)
{
	u64 start_ns = sched_clock();
	u64 now_ns = start_ns;
	u64 slice_ns;

	if (overhead_since_ns &&
	    start_ns - overhead_since_ns <= PMEMU_PAY_OVERHEAD_MAX_NS)
		pmemu_epoch_book_overhead(thread, start_ns - overhead_since_ns);

	slice_ns = min_t(u64, pmemu_epoch_owed_ns(thread), SLICE_NS);
	while (now_ns - start_ns < slice_ns) {
		spin(slice_ns - (now_ns - start_ns));
		now_ns = sched_clock();
	}
	pmemu_epoch_book_payment(thread, now_ns - start_ns);
	return now_ns;
}

static void on_user_return(struct user_return_notifier *notifier)
{
	struct payer *cpu = container_of(notifier, struct payer, notifier);
	struct pmemu_thread *thread = pmemu_current_thread();

	if (thread) {
		if (unlikely(thread->is_sampled))
			pmemu_sample_look_up(thread);
		begin_user_time(cpu);
		cpu->overhead_since_ns = pay_slice(thread,
						   cpu->overhead_since_ns);
		end_user_time(cpu);
		/* A look-up can have woken a task that waited for the mappings. */
		if (pmemu_epoch_owed_ns(thread) ||
		    (thread->is_sampled && need_resched())) {
			irq_work_queue(&cpu->next_slice);
			return;
		}
	}
	unregister_notifier(cpu);
}

/*
 * This interrupt's vector outranks the timer's and every device's, so a chain of
 * slices would keep them all out. Pending work makes the way back to user space
 * turn interrupts on for a moment. A tick that fell into the slice is taken then.
 */
static void on_next_slice(struct irq_work *work)
{
	struct payer *cpu = container_of(work, struct payer, next_slice);

	set_thread_flag(TIF_NOTIFY_RESUME);
	if (cpu->registered && pmemu_current_thread() &&
	    pmemu_pay_is_outside_syscall())
		begin_user_time(cpu);
}

void pmemu_pay_on_return(u64 since_ns)
{
	struct payer *cpu = this_cpu_ptr(&payer);

	lockdep_assert_irqs_disabled();

	cpu->overhead_since_ns = since_ns;
	if (!cpu->registered)
		user_return_notifier_register(&cpu->notifier);
	cpu->registered = true;
}

void pmemu_pay_for_sample(u64 since_ns)
{
	if (!__this_cpu_read(payer.registered))
		pmemu_pay_on_return(since_ns);
}

void pmemu_pay_interrupted(void)
{
	__this_cpu_write(payer.overhead_since_ns, 0);
	if (unlikely(pmemu_pay_is_under_way()))
		end_user_time(this_cpu_ptr(&payer));
}

/* io_uring starts its workers from task work, which can run between two slices. */
void pmemu_pay_fork(struct task_struct *child)
{
	child->flags &= ~PF_VCPU;
}

static bool must_stop(u64 spun_ns, bool is_exit)
{
	if (signal_pending(current) && !is_exit)
		return true;
	if (spun_ns < PMEMU_PAY_SYSCALL_NS)
		return need_resched() && !is_exit;
	return !is_exit || need_resched() || spun_ns >= EXIT_NS;
}

void pmemu_pay_book_spin(struct pmemu_thread *thread, u64 now_ns)
{
	struct payer *cpu = this_cpu_ptr(&payer);

	if (!cpu->spin_booked_ns || now_ns <= cpu->spin_booked_ns)
		return;
	pmemu_epoch_book_payment(thread, now_ns - cpu->spin_booked_ns);
	cpu->spin_booked_ns = now_ns;
}

/* Interrupts are off at the call and the return, and on between. */
static void spin_off(struct pmemu_thread *thread, u64 start_ns, bool is_exit)
{
	struct payer *cpu = this_cpu_ptr(&payer);
	u64 owed_ns = pmemu_epoch_owed_ns(thread);
	u64 spun_ns = 0;

	begin_user_time(cpu);
	cpu->spin_booked_ns = start_ns;
	local_irq_enable();
	while (spun_ns < owed_ns && !must_stop(spun_ns, is_exit)) {
		spin(min_t(u64, owed_ns - spun_ns, POLL_NS));
		spun_ns = sched_clock() - start_ns;
	}
	local_irq_disable();
	end_user_time(cpu);

	/* If it left its target meanwhile, its accounts are the reaper's. */
	if (pmemu_current_thread() == thread) {
		pmemu_pay_book_spin(thread, start_ns + spun_ns);
		if (pmemu_epoch_owed_ns(thread))
			pmemu_pay_on_return(0);
	}
	cpu->spin_booked_ns = 0;
}

u64 pmemu_pay_before_syscall(struct pmemu_thread *thread, u64 since_ns,
			     bool is_exit)
{
	u64 start_ns = sched_clock();

	pmemu_epoch_book_overhead(thread, start_ns - since_ns);
	if (pmemu_epoch_owed_ns(thread))
		spin_off(thread, start_ns, is_exit);
	local_irq_enable();
	return start_ns - since_ns;
}

void pmemu_pay_cpu_start(void)
{
	struct payer *cpu = this_cpu_ptr(&payer);

	cpu->notifier.on_user_return = on_user_return;
	cpu->next_slice = IRQ_WORK_INIT_HARD(on_next_slice);
}

void pmemu_pay_cpu_stop(void)
{
	struct payer *cpu = this_cpu_ptr(&payer);

	/* A CPU that has not been back to user space still has it registered. */
	local_irq_disable();
	unregister_notifier(cpu);
	local_irq_enable();
	irq_work_sync(&cpu->next_slice);
}
