// SPDX-License-Identifier: GPL-2.0
/*
 * Counters run freely, and a context switch gives their advance to the thread
 * that ran. Only a thread itself ever leaves, in its exec or exit hook, so no
 * other CPU can then be counting for it.
 */
#include <linux/binfmts.h>
#include <linux/hashtable.h>
#include <linux/pid_namespace.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <linux/xarray.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "kmod/count/threads.h"
#include "kmod/pmu/counters.h"
#include "kmod/pmu/x86/pmu.h"
#include "kmod/task/descent.h"
#include "kmod/task/process.h"
#include "kmod/task/quota.h"
#include "kmod/task/tracepoints.h"
#include "uapi/pmemu_count.h"

/* No event comes near 1024 counts in a nanosecond. */
#define COUNTS_PER_NS_MAX_SHIFT 10
#define CLOCK_SLACK_NS (10 * NSEC_PER_USEC)

/**
 * struct follower - a thread that is followed
 * @task: NULL once it has left
 * @node: in the lineage's @by_task until then
 * @index: in the lineage's @threads
 * @seen: its tally changes only on the CPU that runs it, the rest under the lock
 * @rcu: for the look-ups of other CPUs
 */
struct follower {
	struct task_struct *task;
	struct hlist_node node;
	u32 index;
	struct pmemu_thread_tally seen;
	struct rcu_head rcu;
};

/* Written only on its own CPU, with interrupts off. */
struct lineage_cpu {
	struct follower *running;
	u64 read_at_ns;
	bool jumped;
	struct pmemu_tally total;
};

/**
 * struct pmemu_lineage - the threads that one session follows
 * @owner: whose tasks it may follow
 * @opener: pins the pid namespace that thread ids are given in
 * @handles: a mask of the engine's events
 * @cpus: per-CPU state
 * @lock: guards the rest. Taken in process context only: under pmemu_mutex, or
 *	alone by the fork, exec and exit hooks. The xa_lock of @threads nests inside
 *	it. The switch hook reads @by_task under RCU instead.
 * @keep_ended: threads stay in @threads after they have left
 * @faults: enum pmemu_count_fault bits
 * @nr_threads: the entries of @threads
 * @threads: struct follower, by index
 * @by_task: those that have not left
 */
struct pmemu_lineage {
	struct pmemu_caller owner;
	struct pid *opener;
	u32 handles;
	struct lineage_cpu __percpu *cpus;

	spinlock_t lock;
	bool keep_ended;
	u32 faults;
	unsigned int nr_threads;
	struct xarray threads;
	DECLARE_HASHTABLE(by_task, 12);
};

static struct follower *find(const struct pmemu_lineage *lineage,
			     const struct task_struct *task)
{
	struct follower *thread;

	hash_for_each_possible_rcu(lineage->by_task, thread, node,
				   (unsigned long)task)
		if (READ_ONCE(thread->task) == task)
			return thread;
	return NULL;
}

/* Either tally may be changing, or being read, on another CPU. */
static void add_tally(struct pmemu_tally *sum, const struct pmemu_tally *more)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(sum->count); i++)
		WRITE_ONCE(sum->count[i],
			   sum->count[i] + READ_ONCE(more->count[i]));
	for (i = 0; i < ARRAY_SIZE(sum->run_ns); i++)
		WRITE_ONCE(sum->run_ns[i],
			   sum->run_ns[i] + READ_ONCE(more->run_ns[i]));
}

/* A counter that was set back seems to have gone nearly all the way round. */
static bool is_plausible(const struct pmemu_tally *delta, u64 run_ns)
{
	unsigned int i;
	u64 most = 0;

	for (i = 0; i < ARRAY_SIZE(delta->count); i++)
		most = max(most, delta->count[i]);
	return most >> COUNTS_PER_NS_MAX_SHIFT <= run_ns + CLOCK_SLACK_NS;
}

/* Gives the counts since the last reading to the running thread, or to nobody. */
static void collect(const struct pmemu_lineage *lineage,
		    struct lineage_cpu *cpu)
{
	struct pmemu_tally delta = {};
	u64 now_ns = local_clock();
	u64 run_ns = now_ns - cpu->read_at_ns;

	pmemu_counters_read_events(lineage->handles, delta.count);
	delta.run_ns[pmemu_pmu_core_type()] = run_ns;
	cpu->read_at_ns = now_ns;
	if (!cpu->running)
		return;
	if (!is_plausible(&delta, run_ns))
		WRITE_ONCE(cpu->jumped, true);
	add_tally(&cpu->running->seen.tally, &delta);
	add_tally(&cpu->total, &delta);
}

static void switch_to_task(const struct pmemu_lineage *lineage,
			   const struct task_struct *next)
{
	struct lineage_cpu *cpu = this_cpu_ptr(lineage->cpus);
	struct follower *thread = find(lineage, next);

	if (thread || cpu->running)
		collect(lineage, cpu);
	cpu->running = thread;
}

static void count_sched_switch(void *lineage, SCHED_SWITCH_PARAMS)
{
	switch_to_task(lineage, next);
}

static void resync_cpu(void *lineage)
{
	unsigned long flags;

	local_irq_save(flags);
	switch_to_task(lineage, current);
	local_irq_restore(flags);
}

static void name(const struct pmemu_lineage *lineage, struct follower *thread)
{
	thread->seen.tid = task_pid_nr_ns(thread->task,
					  ns_of_pid(lineage->opener));
	strscpy(thread->seen.comm, thread->task->comm,
		sizeof(thread->seen.comm));
}

/* Returns whether @task is followed now, and was not before. */
static bool join(struct pmemu_lineage *lineage, struct task_struct *task)
{
	const gfp_t gfp = GFP_ATOMIC | __GFP_NOWARN;
	struct follower *thread = NULL;

	lockdep_assert_held(&lineage->lock);

	/* Set before the exit hook takes the lock, so no task joins after that. */
	if (task->flags & (PF_EXITING | PF_KTHREAD) || find(lineage, task))
		return false;
	if (!pmemu_caller_may_slow(&lineage->owner, task)) {
		lineage->faults |= PMEMU_COUNT_PRIVILEGED;
		return false;
	}
	if (lineage->nr_threads <
	    pmemu_quota_of(&lineage->owner).threads_per_target)
		thread = kzalloc(sizeof(*thread), gfp);
	if (!thread || xa_alloc(&lineage->threads, &thread->index, thread,
				xa_limit_32b, gfp)) {
		kfree(thread);
		lineage->faults |= PMEMU_COUNT_MISSED;
		return false;
	}
	thread->task = task;
	hash_add_rcu(lineage->by_task, &thread->node, (unsigned long)task);
	lineage->nr_threads++;
	return true;
}

/* @thread is the current task's. */
static void leave(struct pmemu_lineage *lineage, struct follower *thread)
{
	lockdep_assert_held(&lineage->lock);

	name(lineage, thread);
	hash_del_rcu(&thread->node);
	WRITE_ONCE(thread->task, NULL);
	resync_cpu(lineage);
	if (lineage->keep_ended)
		return;
	xa_erase(&lineage->threads, thread->index);
	lineage->nr_threads--;
	kfree_rcu(thread, rcu);
}

static void count_task_newtask(void *data, TASK_NEWTASK_PARAMS)
{
	struct pmemu_lineage *lineage = data;

	spin_lock(&lineage->lock);
	if (find(lineage, current))
		join(lineage, task);
	spin_unlock(&lineage->lock);
}

static void count_sched_process_exec(void *data, struct task_struct *task,
				     pid_t old_pid, struct linux_binprm *bprm)
{
	struct pmemu_lineage *lineage = data;
	struct follower *thread;

	if (pmemu_caller_may_slow(&lineage->owner, current))
		return;
	spin_lock(&lineage->lock);
	thread = find(lineage, current);
	if (thread) {
		lineage->faults |= PMEMU_COUNT_PRIVILEGED;
		leave(lineage, thread);
	}
	spin_unlock(&lineage->lock);
}

static void count_sched_process_exit(void *data, SCHED_PROCESS_EXIT_PARAMS)
{
	struct pmemu_lineage *lineage = data;
	struct follower *thread;

	spin_lock(&lineage->lock);
	thread = find(lineage, current);
	if (thread)
		leave(lineage, thread);
	spin_unlock(&lineage->lock);
}

/* The exit hook comes before the one that adds threads, and goes after it. */
static struct pmemu_hook hooks[] = {
	PMEMU_HOOK(count, sched_process_exit),
	PMEMU_HOOK(count, task_newtask),
	PMEMU_HOOK(count, sched_process_exec),
	PMEMU_HOOK(count, sched_switch),
};

static bool is_followed(void *lineage, const struct task_struct *task)
{
	return find(lineage, task);
}

static bool follow(void *lineage, struct task_struct *task)
{
	return join(lineage, task);
}

static void attach(struct pmemu_lineage *lineage, const struct pid *root)
{
	const struct pmemu_descent descent = {
		.root = root,
		.set = lineage,
		.lock = &lineage->lock,
		.has = is_followed,
		.add = follow,
	};

	if (pmemu_descent_attach(&descent))
		return;
	spin_lock(&lineage->lock);
	lineage->faults |= PMEMU_COUNT_MISSED;
	spin_unlock(&lineage->lock);
}

int pmemu_lineage_check(struct pid *pid, const struct pmemu_caller *owner,
			struct pmemu_refusal *why)
{
	const struct task_struct *task;
	int err = 0;

	rcu_read_lock();
	task = pmemu_process_live_thread(pid);
	if (!task || task->flags & PF_KTHREAD)
		err = pmemu_refuse(why, PMEMU_REASON_COUNT_NO_PROCESS);
	else if (!pmemu_caller_may_slow(owner, task))
		err = pmemu_refuse(why, PMEMU_REASON_COUNT_PROCESS_NOT_OWN);
	rcu_read_unlock();
	return err;
}

struct pmemu_lineage *pmemu_lineage_follow(struct pid *pid,
					   const struct pmemu_caller *owner,
					   u32 handles, bool keep_ended,
					   struct pmemu_refusal *why)
{
	struct pmemu_lineage *lineage = kvzalloc(sizeof(*lineage), GFP_KERNEL);

	if (!lineage)
		goto err_no_memory;
	lineage->owner = *owner;
	lineage->handles = handles;
	lineage->keep_ended = keep_ended;
	spin_lock_init(&lineage->lock);
	xa_init_flags(&lineage->threads, XA_FLAGS_ALLOC);
	lineage->cpus = alloc_percpu(struct lineage_cpu);
	if (!lineage->cpus ||
	    pmemu_tracepoints_register(hooks, ARRAY_SIZE(hooks), lineage))
		goto err_free;

	lineage->opener = get_pid(task_pid(current));
	attach(lineage, pid);
	pmemu_lineage_update(lineage);
	return lineage;

err_free:
	free_percpu(lineage->cpus);
	kvfree(lineage);
err_no_memory:
	return ERR_PTR(pmemu_refuse(why, PMEMU_REASON_NO_MEMORY));
}

void pmemu_lineage_free(struct pmemu_lineage *lineage)
{
	struct follower *thread;
	unsigned long index;

	/* The switch hook goes first, and leaves each CPU pointing at a thread. */
	spin_lock(&lineage->lock);
	lineage->keep_ended = true;
	spin_unlock(&lineage->lock);
	pmemu_tracepoints_unregister(hooks, ARRAY_SIZE(hooks), lineage);
	xa_for_each(&lineage->threads, index, thread) {
		kfree(thread);
		cond_resched();
	}
	xa_destroy(&lineage->threads);
	put_pid(lineage->opener);
	free_percpu(lineage->cpus);
	kvfree(lineage);
}

u32 pmemu_lineage_update(struct pmemu_lineage *lineage)
{
	unsigned int cpu;
	u32 faults;

	on_each_cpu(resync_cpu, lineage, true);
	spin_lock(&lineage->lock);
	faults = lineage->faults;
	spin_unlock(&lineage->lock);
	for_each_possible_cpu(cpu)
		if (READ_ONCE(per_cpu_ptr(lineage->cpus, cpu)->jumped))
			faults |= PMEMU_COUNT_DISTURBED;
	return faults;
}

void pmemu_lineage_total(const struct pmemu_lineage *lineage,
			 struct pmemu_tally *total)
{
	unsigned int cpu;

	*total = (struct pmemu_tally){};
	for_each_possible_cpu(cpu)
		add_tally(total, &per_cpu_ptr(lineage->cpus, cpu)->total);
}

bool pmemu_lineage_thread(struct pmemu_lineage *lineage, unsigned long *index,
			  struct pmemu_thread_tally *copy)
{
	struct follower *thread;

	spin_lock(&lineage->lock);
	thread = xa_find(&lineage->threads, index, ULONG_MAX, XA_PRESENT);
	if (thread) {
		if (thread->task)
			name(lineage, thread);
		*copy = (struct pmemu_thread_tally){ .tid = thread->seen.tid };
		memcpy(copy->comm, thread->seen.comm, sizeof(copy->comm));
		add_tally(&copy->tally, &thread->seen.tally);
	}
	spin_unlock(&lineage->lock);
	return thread;
}
