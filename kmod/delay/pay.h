/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Spinning a debt away. Each call acts on the calling CPU, and times are its
 * sched_clock().
 */
#ifndef PMEMU_PAY_H
#define PMEMU_PAY_H

#include "kmod/delay/thread.h"

/* The longest spin of a system call: several epochs' debt, as some may be put off. */
#define PMEMU_PAY_SYSCALL_NS (1 * NSEC_PER_MSEC)
/* A longer way to a payment was spent on something else, such as a softirq. */
#define PMEMU_PAY_OVERHEAD_MAX_NS (20 * NSEC_PER_USEC)

/* From the CPU's hotplug thread, while no thread is current there. */
void pmemu_pay_cpu_start(void);
void pmemu_pay_cpu_stop(void);

/*
 * Has the current thread pay when it next returns to user space. If it has been
 * in the kernel for pmemu's sake alone, @since_ns says from when; else it is 0.
 *
 * Interrupts are off. Never call this from an interrupt of a system call: KVM
 * changes the same list of notifiers with interrupts on.
 */
void pmemu_pay_on_return(u64 since_ns);

/* The same, unless that is asked for already. Waiting samples are looked up first. */
void pmemu_pay_for_sample(u64 since_ns);

/* Whether current came into the kernel by an interrupt or a fault. */
bool pmemu_pay_is_outside_syscall(void);

/* As the current thread changes: what follows is neither overhead nor payment. */
void pmemu_pay_interrupted(void);

/* If so, PF_VCPU does not mean that current runs a guest. Interrupts are off. */
bool pmemu_pay_is_under_way(void);

/*
 * Books what the current @thread has spun so far, if it is paying in a system call.
 * An epoch's length leaves out payments, so this comes before an interrupt closes one.
 */
void pmemu_pay_book_spin(struct pmemu_thread *thread, u64 now_ns);

/* Before @child first runs. */
void pmemu_pay_fork(struct task_struct *child);

/*
 * Pays at the entry of a system call, which pmemu has held up from @since_ns, and
 * returns that overhead. Preemption is off. Interrupts are off at the call and on at
 * the return.
 */
u64 pmemu_pay_before_syscall(struct pmemu_thread *thread, u64 since_ns,
			     bool is_exit);

#endif
