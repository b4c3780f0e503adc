/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The module is written for the newest kernel. This header, which Kbuild includes
 * in every file, fills in what an older one lacks.
 *
 * Distributions backport freely, so a version says little. Kbuild first compiles
 * this header alone, and defines LACKS_NAME for each FEATURE(NAME, expression)
 * whose expression has an error. A warning does not count, so name a function
 * rather than call it.
 */
#ifndef PMEMU_COMPAT_H
#define PMEMU_COMPAT_H

#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 10, 0)
#error "pmemu needs Linux 5.10 or later"
#endif
#ifndef CONFIG_X86_64
#error "pmemu needs an x86-64 kernel"
#endif
#ifndef CONFIG_USER_RETURN_NOTIFIER
#error "pmemu needs CONFIG_USER_RETURN_NOTIFIER: set CONFIG_KVM to y or m, which selects it"
#endif
#ifndef CONFIG_FTRACE_SYSCALLS
#error "pmemu needs CONFIG_FTRACE_SYSCALLS=y, for the scheduler and system-call tracepoints"
#endif
#ifndef CONFIG_HIGH_RES_TIMERS
#error "pmemu needs CONFIG_HIGH_RES_TIMERS=y"
#endif
#ifndef CONFIG_CGROUPS
#error "pmemu needs CONFIG_CGROUPS=y"
#endif
#ifndef CONFIG_NET
#error "pmemu needs CONFIG_NET=y, for generic netlink"
#endif
#ifndef CONFIG_SMP
#error "pmemu needs CONFIG_SMP=y"
#endif
#ifdef CONFIG_PREEMPT_RT
#error "pmemu allocates in the fork tracepoint, which CONFIG_PREEMPT_RT forbids: use a kernel without it"
#endif

#ifdef PMEMU_TESTING_FEATURES
#include <linux/fs.h>
#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/llist.h>
#include <linux/mempolicy.h>
#include <linux/perf_event.h>
#include <linux/vtime.h>
#include <linux/workqueue.h>
#include <asm/msr.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>

/* The assertion's error tells Kbuild whose the next errors are. */
#define FEATURE(name, ...)                   \
	_Static_assert(0, "testing " #name); \
	void test_##name(void)               \
	{                                    \
		(void)(__VA_ARGS__);         \
	}
#else
#define FEATURE(name, ...)
#endif

/* An error unless the probes of @event are of @type, which nothing else checks. */
#define IF_PROBE_TYPE(event, type, value) \
	_Generic(&check_trace_callback_type_##event, void (*)(type) : value)

/* Each "since" is mainline's, to tell when a part can go. */

/* Since 5.11. */
FEATURE(IRQ_WORK_INIT, IRQ_WORK_INIT_HARD(NULL).func)
#ifdef LACKS_IRQ_WORK_INIT
#define IRQ_WORK_INIT_HARD(callback)                                 \
	((struct irq_work){ .flags = ATOMIC_INIT(IRQ_WORK_HARD_IRQ), \
			    .func = (callback) })
#endif

/* Since 5.12. */
FEATURE(LLIST_ADD, __llist_add)
#ifdef LACKS_LLIST_ADD
#define __llist_add llist_add
#endif

/* Since 5.13. */
FEATURE(LLIST_DEL_ALL, __llist_del_all)
#ifdef LACKS_LLIST_DEL_ALL
#define __llist_del_all llist_del_all
#endif

/* Since 5.13. */
FEATURE(VTIME_GUEST, vtime_account_guest_enter)
#ifdef LACKS_VTIME_GUEST
#define vtime_account_guest_enter()            \
	(vtime_accounting_enabled_this_cpu() ? \
		 vtime_guest_enter(current) :  \
		 (void)(current->flags |= PF_VCPU))
#define vtime_account_guest_exit()             \
	(vtime_accounting_enabled_this_cpu() ? \
		 vtime_guest_exit(current) :   \
		 (void)(current->flags &= ~PF_VCPU))
#endif

/* Since 5.14. */
FEATURE(TASK_STATE, current->__state)
#ifdef LACKS_TASK_STATE
#define __state state
#endif

/* Since 5.14. Before, a preferred node was kept apart from the mask. */
FEATURE(MEMPOLICY_NODES, (struct mempolicy){}.nodes)
#ifdef LACKS_MEMPOLICY_NODES
#define mempolicy_nodes(policy)             \
	((policy)->mode != MPOL_PREFERRED ? \
		 (policy)->v.nodes :        \
	 (policy)->flags & MPOL_F_LOCAL ?   \
		 NODE_MASK_NONE :           \
		 nodemask_of_node((policy)->v.preferred_node))
#else
#define mempolicy_nodes(policy) ((policy)->nodes)
#endif

/* Since 6.1, which also made IBS say what it had sampled. Before, a missing field is 0. */
FEATURE(SAMPLE_FLAGS, (struct perf_sample_data){}.sample_flags)
#ifdef LACKS_SAMPLE_FLAGS
#define perf_sample_has(data, field) true
#define IBS_HAS_ADDRESSES false
#else
#define perf_sample_has(data, field) ((data)->sample_flags & (field))
#define IBS_HAS_ADDRESSES true
#endif

/* Since 6.1. */
FEATURE(LVLNUM_CXL, PERF_MEM_LVLNUM_CXL)
#ifdef LACKS_LVLNUM_CXL
#define PERF_MEM_LVLNUM_CXL 0x09
#endif

/* Since 6.7. Before, a file of an overlay had the path that its user sees. */
FEATURE(FILE_USER_PATH, file_user_path)
#ifdef LACKS_FILE_USER_PATH
#define file_user_path(file) (&(file)->f_path)
#endif

/* Since 6.13. */
FEATURE(HRTIMER_SETUP, hrtimer_setup)
#ifdef LACKS_HRTIMER_SETUP
#define hrtimer_setup(timer, callback, clock, mode) \
	do {                                        \
		hrtimer_init(timer, clock, mode);   \
		(timer)->function = callback;       \
	} while (0)
#endif

/* Since 6.15. Before, <asm/processor.h> has the same functions. */
#ifdef __has_include /* sparse lacks it */
#if __has_include(<asm/cpuid/api.h>)
#include <asm/cpuid/api.h>
#endif
#endif

/* Since 6.16. */
FEATURE(MSRQ, rdmsrq_safe)
#ifdef LACKS_MSRQ
#define rdmsrq_safe rdmsrl_safe
#define wrmsrq_safe wrmsrl_safe
#endif

/* Since 6.17. */
FEATURE(DFL_WQ, system_dfl_wq)
#ifdef LACKS_DFL_WQ
#define system_dfl_wq system_unbound_wq
#endif

/* By 7.3, whose accessor is not exported. Only a task itself replaces its state. */
FEATURE(EXEC_STATE, current->exec_state)
#ifdef LACKS_EXEC_STATE
#define current_is_dumpable() (get_dumpable(current->mm) == SUID_DUMP_USER)
#elif !defined(PMEMU_TESTING_FEATURES)
#include <linux/sched/exec_state.h>
#define current_is_dumpable()                                           \
	(READ_ONCE(rcu_dereference_protected(current->exec_state, true) \
			   ->dumpable) == TASK_DUMPABLE_OWNER)
#endif

/* The parameters of the tracepoints that have changed. */

/* Since 5.18. */
#define SCHED_SWITCH_PARAMS                                               \
	bool preempt, struct task_struct *prev, struct task_struct *next, \
		unsigned int prev_state
FEATURE(PREV_STATE,
	IF_PROBE_TYPE(sched_switch, void (*)(void *, SCHED_SWITCH_PARAMS), 0))
#ifdef LACKS_PREV_STATE
#undef SCHED_SWITCH_PARAMS
#define SCHED_SWITCH_PARAMS \
	bool preempt, struct task_struct *prev, struct task_struct *next
#endif

/* Since 6.16. */
#define SCHED_PROCESS_EXIT_PARAMS struct task_struct *task, bool group_dead
FEATURE(GROUP_DEAD,
	IF_PROBE_TYPE(sched_process_exit,
		      void (*)(void *, SCHED_PROCESS_EXIT_PARAMS), 0))
#ifdef LACKS_GROUP_DEAD
#undef SCHED_PROCESS_EXIT_PARAMS
#define SCHED_PROCESS_EXIT_PARAMS struct task_struct *task
#endif

/* Since 6.18. */
#define TASK_NEWTASK_PARAMS struct task_struct *task, u64 clone_flags
FEATURE(U64_CLONE_FLAGS,
	IF_PROBE_TYPE(task_newtask, void (*)(void *, TASK_NEWTASK_PARAMS), 0))
#ifdef LACKS_U64_CLONE_FLAGS
#undef TASK_NEWTASK_PARAMS
#define TASK_NEWTASK_PARAMS struct task_struct *task, unsigned long clone_flags
#endif

#endif
