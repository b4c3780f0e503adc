// SPDX-License-Identifier: GPL-2.0
#include <linux/binfmts.h>
#include <linux/cgroup.h>
#include <linux/compat.h>
#include <linux/mm.h>
#include <asm/unistd.h>
#include <trace/events/cgroup.h>
#include <trace/events/kmem.h>
#include <trace/events/sched.h>
#include <trace/events/syscalls.h>
#include <trace/events/task.h>

#include "kmod/delay/flush.h"
#include "kmod/delay/meter.h"
#include "kmod/delay/pay.h"
#include "kmod/delay/settle.h"
#include "kmod/delay/thread.h"
#include "kmod/target/hooks.h"
#include "kmod/target/members.h"
#include "kmod/task/tracepoints.h"

/* From arch/x86/entry/syscalls/syscall_32.tbl. */
#define IA32_NR_EXIT 1
#define IA32_NR_EXIT_GROUP 252

/* The part of an exit code that holds the fatal signal. */
#define EXIT_SIGNAL_MASK 0x7f

static void on_sched_switch(void *data, SCHED_SWITCH_PARAMS)
{
	pmemu_meter_switch_to(next);
}

static bool is_exit(long id)
{
	if (in_ia32_syscall())
		return id == IA32_NR_EXIT || id == IA32_NR_EXIT_GROUP;
	return id == __NR_exit || id == __NR_exit_group;
}

static bool is_settlement(const struct pt_regs *regs, long id)
{
	return id == __NR_getpid && regs->di == PMEMU_SETTLE_KEY &&
	       !in_ia32_syscall();
}

static void hear_of_flushes(struct pt_regs *regs, long id)
{
	if (in_ia32_syscall())
		return;
	switch (id) {
	case __NR_getpid:
		if (regs->di == PMEMU_FLUSH_KEY)
			pmemu_flush_report(regs);
		break;
	case __NR_exit:
	case __NR_exit_group:
	case __NR_execve:
	case __NR_execveat:
		pmemu_flush_collect();
		break;
	}
}

/* Out of line, so that other processes save no registers for it. */
static noinline void pay_for_syscall(struct pt_regs *regs, long id)
{
	/* First, so that this very call pays for them. */
	hear_of_flushes(regs, id);
	preempt_disable();
	if (is_settlement(regs, id))
		pmemu_settle_request(regs);
	else
		pmemu_meter_syscall(is_exit(id));
	preempt_enable();
}

static void on_sys_enter(void *data, struct pt_regs *regs, long id)
{
	/* Every process on the machine comes this far, and a paused thread too. */
	if (pmemu_current_thread())
		pay_for_syscall(regs, id);
	else
		hear_of_flushes(regs, id);
}

/* Unlike sched_process_fork, this sees io_uring's threads too. */
static void on_task_newtask(void *data, TASK_NEWTASK_PARAMS)
{
	pmemu_pay_fork(task);
	pmemu_members_fork(task);
}

static void on_sched_process_exec(void *data, struct task_struct *task,
				  pid_t old_pid, struct linux_binprm *bprm)
{
	pmemu_flush_forget();
	pmemu_members_exec();
	pmemu_meter_resync();
}

static void on_sched_process_exit(void *data, SCHED_PROCESS_EXIT_PARAMS)
{
	/* A thread that is killed makes no call. Newer kernels get here in time. */
	if (current->mm)
		pmemu_flush_collect();
	/* Ended by a sibling's exit or exec, it still holds the process up. */
	if (!(READ_ONCE(task->signal->group_exit_code) & EXIT_SIGNAL_MASK)) {
		preempt_disable();
		pmemu_meter_syscall(true);
		preempt_enable();
	}
	pmemu_members_exit();
	pmemu_meter_resync();
}

static void on_cgroup_attach_task(void *data, struct cgroup *cgroup,
				  const char *path, struct task_struct *task,
				  bool threadgroup)
{
	pmemu_members_moved(task);
}

/* User space's pages and the page cache are the movable ones. */
static void on_mm_page_alloc(void *data, struct page *page, unsigned int order,
			     gfp_t gfp, int migratetype)
{
	if (page && gfp & __GFP_MOVABLE && in_task())
		pmemu_members_got_pages(page_to_nid(page), BIT(order));
}

/* The exit hook comes before the hooks that add threads, and goes after them. */
static struct pmemu_hook hooks[] = {
	PMEMU_HOOK(on, sched_process_exit),
	PMEMU_HOOK(on, task_newtask),
	PMEMU_HOOK(on, sched_process_exec),
	PMEMU_HOOK(on, cgroup_attach_task),
	PMEMU_HOOK(on, sched_switch),
	PMEMU_HOOK(on, sys_enter),
	/* Last, as a machine that cannot have several nodes goes without. */
	PMEMU_HOOK(on, mm_page_alloc),
};

/* Guarded by pmemu_mutex. */
static size_t nr_registered;

int pmemu_hooks_register(struct pmemu_refusal *why)
{
	size_t nr = ARRAY_SIZE(hooks) - (nr_node_ids == 1);

	if (!nr_registered && pmemu_tracepoints_register(hooks, nr, NULL))
		return pmemu_refuse(why, PMEMU_REASON_NO_HOOKS);
	nr_registered = nr;
	return 0;
}

void pmemu_hooks_unregister(void)
{
	if (!nr_registered)
		return;
	pmemu_tracepoints_unregister(hooks, nr_registered, NULL);
	nr_registered = 0;
	pmemu_members_forget_moves();
}
