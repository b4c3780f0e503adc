// SPDX-License-Identifier: GPL-2.0
/*
 * The tracepoints that pmemu lives on. Newer kernels may preempt their probes.
 * compat.h spells the parameters that differ between kernels.
 */
#include <linux/binfmts.h>
#include <linux/cgroup.h>
#include <linux/compat.h>
#include <linux/mm.h>
#include <linux/tracepoint.h>
#include <asm/unistd.h>
#include <trace/events/cgroup.h>
#include <trace/events/kmem.h>
#include <trace/events/sched.h>
#include <trace/events/syscalls.h>
#include <trace/events/task.h>

#include "kmod/delay/flush.h"
#include "kmod/target/hooks.h"
#include "kmod/target/members.h"
#include "kmod/delay/meter.h"
#include "kmod/delay/thread.h"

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

static void on_sys_enter(void *data, struct pt_regs *regs, long id)
{
	/* First, so that this very call pays for them. */
	hear_of_flushes(regs, id);
	/* Every process on the machine comes this far. */
	if (!this_cpu_read(pmemu_current_thread))
		return;
	preempt_disable();
	pmemu_meter_syscall(is_exit(id));
	preempt_enable();
}

/* Unlike sched_process_fork, this sees io_uring's threads too. */
static void on_task_newtask(void *data, TASK_NEWTASK_PARAMS)
{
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

static void tell_sched_switch(void *data, SCHED_SWITCH_PARAMS)
{
	struct pmemu_watcher *watcher = data;

	watcher->switch_to(watcher, next);
}

static void tell_task_newtask(void *data, TASK_NEWTASK_PARAMS)
{
	struct pmemu_watcher *watcher = data;

	watcher->fork(watcher, task);
}

static void tell_sched_process_exec(void *data, struct task_struct *task,
				    pid_t old_pid, struct linux_binprm *bprm)
{
	struct pmemu_watcher *watcher = data;

	watcher->exec(watcher);
}

static void tell_sched_process_exit(void *data, SCHED_PROCESS_EXIT_PARAMS)
{
	struct pmemu_watcher *watcher = data;

	watcher->exit(watcher);
}

struct hook {
	const char *name;
	void *probe;
	struct tracepoint *tracepoint;
};

/* Registration checks no types, so compare each probe with the kernel's prototype. */
#define HOOK(prefix, event)                                              \
	{                                                                \
		.name = #event,                                          \
		.probe = IF_PROBE_TYPE(event, typeof(&prefix##_##event), \
				       prefix##_##event)                 \
	}

/* The exit hook comes before the hooks that add threads, and goes after them. */
static struct hook target_hooks[] = {
	HOOK(on, sched_process_exit), HOOK(on, task_newtask),
	HOOK(on, sched_process_exec), HOOK(on, cgroup_attach_task),
	HOOK(on, sched_switch),	      HOOK(on, sys_enter),
	HOOK(on, mm_page_alloc),
};

static struct hook watcher_hooks[] = {
	HOOK(tell, sched_process_exit),
	HOOK(tell, task_newtask),
	HOOK(tell, sched_process_exec),
	HOOK(tell, sched_switch),
};

/* Modules cannot link against these tracepoints, only find them by name. */
static void match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct hook *hook = data;

	if (!strcmp(tracepoint->name, hook->name))
		hook->tracepoint = tracepoint;
}

static void unregister_probes(const struct hook *hooks, size_t nr, void *data)
{
	while (nr--)
		tracepoint_probe_unregister(hooks[nr].tracepoint,
					    hooks[nr].probe, data);
	tracepoint_synchronize_unregister();
}

static int register_probes(struct hook *hooks, size_t nr, void *data)
{
	size_t i;

	for (i = 0; i < nr; i++) {
		struct hook *hook = &hooks[i];
		int err = -ENOENT;

		if (!hook->tracepoint)
			for_each_kernel_tracepoint(match_tracepoint, hook);
		if (hook->tracepoint)
			err = tracepoint_probe_register(hook->tracepoint,
							hook->probe, data);
		if (err) {
			unregister_probes(hooks, i, data);
			return err;
		}
	}
	return 0;
}

/* The last is only for machines that can have several nodes. */
static size_t nr_target_hooks(void)
{
	return ARRAY_SIZE(target_hooks) - (nr_node_ids == 1);
}

int pmemu_hooks_register(void)
{
	return register_probes(target_hooks, nr_target_hooks(), NULL);
}

void pmemu_hooks_unregister(void)
{
	unregister_probes(target_hooks, nr_target_hooks(), NULL);
	pmemu_members_forget_moves();
}

int pmemu_hooks_watch(struct pmemu_watcher *watcher)
{
	return register_probes(watcher_hooks, ARRAY_SIZE(watcher_hooks),
			       watcher);
}

void pmemu_hooks_unwatch(struct pmemu_watcher *watcher)
{
	unregister_probes(watcher_hooks, ARRAY_SIZE(watcher_hooks), watcher);
}
