// SPDX-License-Identifier: GPL-2.0
/*
 * Leaving takes two steps. Under the lock, the thread is unhashed, and so no CPU
 * will find it again. Later the reaper interrupts every CPU, after which none is
 * still counting for it, and moves its accounts to the target. Until then it stays
 * among the target's threads, so totals never dip.
 */
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>

#include "kmod/delay/epoch.h"
#include "kmod/delay/meter.h"
#include "kmod/delay/trace.h"
#include "kmod/target/choice.h"
#include "kmod/target/locality.h"
#include "kmod/target/members.h"
#include "kmod/task/descent.h"
#include "kmod/task/process.h"
#include "kmod/task/quota.h"

/* So many leavers wake the reaper before its next round. */
#define LEAVERS_BATCH 1024
#define PAUSE_PASSES_MAX 64
#define MOVED_MAX 64

static struct delayed_work *reaper __ro_after_init;

/* Guarded by pmemu_members_lock. */
static LLIST_HEAD(leavers);
static unsigned int nr_leavers;

/* Set from any context, and cleared by the scan that it asks for. */
static atomic_t cgroups_changed;

/* Processes that have changed their cgroup. More than these ask for that scan. */
static struct pid *moved[MOVED_MAX];
static unsigned int nr_moved;
static DEFINE_RAW_SPINLOCK(moved_lock);

void __init pmemu_members_init(struct delayed_work *work)
{
	reaper = work;
}

/* From any context but the scheduler's. */
static void wake_reaper(void)
{
	mod_delayed_work(system_dfl_wq, reaper, 0);
}

static void set_paused(struct pmemu_thread *thread, bool paused)
{
	pmemu_thread_target(thread)->nr_paused += paused - thread->paused;
	WRITE_ONCE(thread->paused, paused);
}

/* All of joining that can fail, so that the task can stay where it is if it does. */
static struct pmemu_thread *reserve(struct task_struct *task,
				    struct pmemu_target *target)
{
	struct pmemu_thread *thread;

	if (target->domain.nr_threads >=
	    pmemu_quota_of(&target->owner).threads_per_target) {
		pmemu_target_degrade(target, PMEMU_FAULT_THREAD_LIMIT);
		return NULL;
	}
	thread = pmemu_thread_alloc(target->domain.is_sampled);
	if (!thread)
		goto err_missed;
	thread->task = task;
	thread->domain = &target->domain;
	pmemu_epoch_init(thread);
	if (xa_alloc(&target->threads, &thread->index, thread, xa_limit_32b,
		     GFP_ATOMIC | __GFP_NOWARN))
		goto err_free;
	return thread;

err_free:
	pmemu_thread_free(thread);
err_missed:
	pmemu_target_degrade(target, PMEMU_FAULT_NO_MEMORY);
	return NULL;
}

static void join(struct pmemu_thread *thread)
{
	struct pmemu_target *target = pmemu_thread_target(thread);

	set_paused(thread, target->paused);
	pmemu_thread_hash(thread);
	WRITE_ONCE(target->domain.nr_threads, target->domain.nr_threads + 1);
	WRITE_ONCE(target->nr_threads_seen, target->nr_threads_seen + 1);
	trace_pmemu_join(thread);
}

static void leave(struct pmemu_thread *thread)
{
	struct pmemu_target *target = pmemu_thread_target(thread);

	lockdep_assert_held(&pmemu_members_lock);

	trace_pmemu_leave(thread);
	pmemu_thread_unhash(thread);
	target->nr_paused -= thread->paused;
	__llist_add(&thread->leaver, &leavers);
	if (++nr_leavers == LEAVERS_BATCH)
		wake_reaper();

	WRITE_ONCE(target->domain.nr_threads, target->domain.nr_threads - 1);
	if (!target->domain.nr_threads && target->pid &&
	    pmemu_target_is_running(target)) {
		WRITE_ONCE(target->state, PMEMU_TARGET_ENDED);
		wake_reaper();
	}
}

/* @claim is as for pmemu_choice_make(). Returns whether @task joined a target. */
static bool place(struct task_struct *task, struct pmemu_target *claim)
{
	struct pmemu_thread *thread = pmemu_thread_find(task), *next = NULL;
	struct pmemu_choice choice;

	lockdep_assert_held(&pmemu_members_lock);

	/* Set before the exit hook takes the lock, so no task joins after that. */
	if (task->flags & (PF_EXITING | PF_KTHREAD))
		return false;
	choice = pmemu_choice_make(task, claim);
	if (choice.best == (thread ? pmemu_thread_target(thread) : NULL)) {
		pmemu_choice_record(&choice);
		return false;
	}

	if (choice.best)
		next = reserve(task, choice.best);
	/* The claim may yet be refused, and must then have changed nothing. */
	if (!next && claim && choice.best == claim)
		return false;
	pmemu_choice_record(&choice);
	if (thread)
		leave(thread);
	if (next)
		join(next);
	return next;
}

void pmemu_members_fork(struct task_struct *child)
{
	struct pmemu_thread *parent, *thread;

	spin_lock(&pmemu_members_lock);
	parent = pmemu_thread_find(current);
	place(child, parent ? pmemu_thread_target(parent) : NULL);
	thread = parent ? pmemu_thread_find(child) : NULL;
	if (thread && thread->domain == parent->domain) {
		set_paused(thread, parent->paused);
		pmemu_thread_inherit(thread, parent);
	}
	spin_unlock(&pmemu_members_lock);
}

/* The new program may be privileged, or the first of a unit. */
void pmemu_members_exec(void)
{
	struct pmemu_target *target;

	spin_lock(&pmemu_members_lock);
	place(current, NULL);
	target = pmemu_target_of(current);
	if (target && target->pid == task_tgid(current))
		strscpy(target->comm, current->comm, sizeof(target->comm));
	/* Its memory went with the old program. Files of earlier children would not. */
	if (target && target->nr_threads_seen == 1)
		pmemu_footprint_clear(&target->domain.footprint);
	spin_unlock(&pmemu_members_lock);
}

void pmemu_members_exit(void)
{
	struct pmemu_thread *thread;

	spin_lock(&pmemu_members_lock);
	thread = pmemu_thread_find(current);
	if (thread)
		leave(thread);
	spin_unlock(&pmemu_members_lock);
}

/* The tracepoint has interrupts off and names only the leader: look later. */
void pmemu_members_moved(struct task_struct *task)
{
	unsigned long flags;

	/* A target that is being added scans for itself afterwards. */
	if (!pmemu_choice_has_cgroups())
		return;
	raw_spin_lock_irqsave(&moved_lock, flags);
	if (nr_moved < MOVED_MAX)
		moved[nr_moved++] = get_task_pid(task, PIDTYPE_TGID);
	else
		atomic_set(&cgroups_changed, true);
	raw_spin_unlock_irqrestore(&moved_lock, flags);
	wake_reaper();
}

/* Returns false if none is left. *@pid may be NULL. */
static bool take_moved(struct pid **pid)
{
	bool any;

	raw_spin_lock_irq(&moved_lock);
	any = nr_moved;
	if (any)
		*pid = moved[--nr_moved];
	raw_spin_unlock_irq(&moved_lock);
	return any;
}

void pmemu_members_forget_moves(void)
{
	struct pid *pid;

	while (take_moved(&pid))
		put_pid(pid);
}

void pmemu_members_got_pages(int node, long pages)
{
	const struct pmemu_thread *thread;
	unsigned long flags;

	local_irq_save(flags);
	thread = pmemu_thread_find(current);
	if (thread)
		pmemu_footprint_add(&thread->domain->footprint, node, pages);
	local_irq_restore(flags);
}

/* As place(), for a task that brings its memory along. */
static bool adopt(struct task_struct *task, struct pmemu_target *claim)
{
	bool joined = place(task, claim);

	if (joined)
		pmemu_footprint_add_process(
			&pmemu_target_of(task)->domain.footprint, task);
	return joined;
}

static void adopt_unclaimed(struct task_struct *task)
{
	spin_lock(&pmemu_members_lock);
	adopt(task, NULL);
	spin_unlock(&pmemu_members_lock);
}

/* By number, so that the walk can pause. A new task is placed by its own hook. */
static void place_all(void)
{
	struct task_struct *task;
	struct pid *pid;
	int nr = 0;

	do {
		rcu_read_lock();
		pid = idr_get_next(&init_pid_ns.idr, &nr);
		task = pid_task(pid, PIDTYPE_PID);
		if (task)
			adopt_unclaimed(task);
		rcu_read_unlock();
		cond_resched();
		nr++;
	} while (pid);
	pmemu_meter_resync_all();
}

/* It leaves those that come meanwhile to the round that they have asked for. */
static void place_moved(void)
{
	struct task_struct *leader, *task;
	unsigned int nr = 0;
	struct pid *pid;

	for (; nr < MOVED_MAX && take_moved(&pid); nr++) {
		rcu_read_lock();
		leader = pid_task(pid, PIDTYPE_TGID);
		if (leader)
			for_each_thread(leader, task)
				adopt_unclaimed(task);
		rcu_read_unlock();
		put_pid(pid);
		cond_resched();
	}
	if (nr)
		pmemu_meter_resync_all();
}

static bool is_member(void *target, const struct task_struct *task)
{
	return pmemu_target_of(task) == target;
}

static bool claim_task(void *target, struct task_struct *task)
{
	return adopt(task, target);
}

static void attach_process(struct pmemu_target *target)
{
	const struct pmemu_descent descent = {
		.root = target->pid,
		.set = target,
		.lock = &pmemu_members_lock,
		.has = is_member,
		.add = claim_task,
	};

	if (!pmemu_descent_attach(&descent))
		pmemu_target_degrade(target, PMEMU_FAULT_UNSETTLED);
	/* The first thread to join has ended it, before the next could. */
	if (!pmemu_target_is_running(target) &&
	    pmemu_process_lives(target->pid) &&
	    !test_bit(PMEMU_FAULT_PRIVILEGED, &target->domain.faults))
		pmemu_target_degrade(target, PMEMU_FAULT_UNSETTLED);
	pmemu_meter_resync_all();
}

bool pmemu_members_attach(struct pmemu_target *target)
{
	lockdep_assert_held(&pmemu_mutex);

	if (target->pid) {
		attach_process(target);
		return READ_ONCE(target->nr_threads_seen);
	}
	spin_lock(&pmemu_members_lock);
	pmemu_choice_add_cgroup(target);
	spin_unlock(&pmemu_members_lock);
	place_all();
	return true;
}

void pmemu_members_detach(struct pmemu_target *target)
{
	struct pmemu_thread *thread;
	unsigned long index;

	lockdep_assert_held(&pmemu_mutex);

	/* From here on, nothing joins it. */
	spin_lock(&pmemu_members_lock);
	if (pmemu_target_is_running(target))
		WRITE_ONCE(target->state, PMEMU_TARGET_STOPPED);
	pmemu_choice_remove(target);
	spin_unlock(&pmemu_members_lock);

	xa_for_each(&target->threads, index, thread) {
		spin_lock(&pmemu_members_lock);
		if (!pmemu_thread_has_left(thread))
			leave(thread);
		spin_unlock(&pmemu_members_lock);
		cond_resched();
	}
	/* Its tasks fall to the cgroup targets that it had outranked. */
	if (pmemu_choice_has_cgroups())
		atomic_set(&cgroups_changed, true);
}

/* Returns whether it changed a thread, which may have forked just before. */
static bool pause_pass(struct pmemu_target *target, const struct pid *process,
		       bool paused)
{
	struct pmemu_thread *thread;
	bool changed = false;
	unsigned long index;

	xa_for_each(&target->threads, index, thread) {
		spin_lock(&pmemu_members_lock);
		if (!pmemu_thread_has_left(thread) &&
		    thread->paused != paused &&
		    (!process || task_tgid(thread->task) == process)) {
			set_paused(thread, paused);
			changed = true;
		}
		spin_unlock(&pmemu_members_lock);
		cond_resched();
	}
	return changed;
}

static enum pmemu_touch touch_of_pause(const struct pmemu_target *target,
				       bool paused)
{
	if (pmemu_members_has_current(target))
		return paused ? PMEMU_TOUCH_PAUSED_ITSELF :
				PMEMU_TOUCH_RESUMED_ITSELF;
	return paused ? PMEMU_TOUCH_PAUSED : PMEMU_TOUCH_RESUMED;
}

void pmemu_members_pause(struct pmemu_target *target, const struct pid *process,
			 bool paused)
{
	unsigned int passes = 0;
	bool changed = false;

	lockdep_assert_held(&pmemu_mutex);

	spin_lock(&pmemu_members_lock);
	if (!process || process == target->pid) {
		changed = target->paused != paused;
		target->paused = paused;
	}
	spin_unlock(&pmemu_members_lock);

	while (pause_pass(target, process, paused)) {
		if (++passes == PAUSE_PASSES_MAX) {
			pmemu_target_degrade(target, PMEMU_FAULT_UNSETTLED);
			break;
		}
	}
	if (changed || passes)
		pmemu_target_touch(target, touch_of_pause(target, paused));
	pmemu_meter_resync_all();
}

struct pmemu_thread *pmemu_members_self(void)
{
	struct pmemu_thread *thread;

	lockdep_assert_held(&pmemu_mutex);

	spin_lock(&pmemu_members_lock);
	thread = pmemu_thread_find(current);
	spin_unlock(&pmemu_members_lock);
	return thread;
}

bool pmemu_members_has_current(const struct pmemu_target *target)
{
	const struct pmemu_thread *self = pmemu_members_self();

	return self && pmemu_thread_target(self) == target;
}

bool pmemu_members_are_gone(struct pmemu_target *target)
{
	lockdep_assert_held(&pmemu_mutex);

	/* Its last thread to leave was added long before it could end it. */
	return !pmemu_target_is_running(target) &&
	       pmemu_target_is_empty(target);
}

static void reap(void)
{
	struct pmemu_thread *thread, *next;
	struct llist_node *batch;

	spin_lock(&pmemu_members_lock);
	batch = __llist_del_all(&leavers);
	nr_leavers = 0;
	spin_unlock(&pmemu_members_lock);
	if (!batch)
		return;

	pmemu_meter_resync_all();
	llist_for_each_entry_safe(thread, next, batch, leaver) {
		local_irq_disable();
		pmemu_epoch_finish(thread);
		local_irq_enable();
		pmemu_accounts_add(&pmemu_thread_target(thread)->retired,
				   &thread->accounts);
		xa_erase(&pmemu_thread_target(thread)->threads, thread->index);
		pmemu_thread_free(thread);
		cond_resched();
	}
}

void pmemu_members_settle(void)
{
	lockdep_assert_held(&pmemu_mutex);

	if (atomic_xchg(&cgroups_changed, false))
		place_all();
	place_moved();
	reap();
}

int pmemu_members_check(struct pmemu_target *target, struct pmemu_refusal *why)
{
	struct task_struct *task;
	int err;

	rcu_read_lock();
	spin_lock(&pmemu_members_lock);
	task = pmemu_process_live_thread(target->pid);
	err = pmemu_choice_check(target, task, why);
	if (!err)
		strscpy(target->comm, task->group_leader->comm,
			sizeof(target->comm));
	spin_unlock(&pmemu_members_lock);
	rcu_read_unlock();
	return err;
}

const struct pmemu_target *pmemu_members_target_of(struct pid *pid)
{
	const struct pmemu_target *target = NULL;
	const struct task_struct *task;

	lockdep_assert_held(&pmemu_mutex);

	rcu_read_lock();
	spin_lock(&pmemu_members_lock);
	task = pmemu_process_live_thread(pid);
	if (task)
		target = pmemu_target_of(task);
	spin_unlock(&pmemu_members_lock);
	rcu_read_unlock();
	return target;
}
