// SPDX-License-Identifier: GPL-2.0
/* A process target covers a task by descent, and a cgroup target by its path. */
#include <linux/cgroup.h>
#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/sched/signal.h>

#include "kmod/target/choice.h"
#include "kmod/task/quota.h"

/* Those that run, by path. Guarded by pmemu_members_lock. */
static DEFINE_HASHTABLE(cgroup_targets, 8);
static unsigned int nr_cgroup_targets;
/* No target's cgroup is deeper. */
static int deepest_level;

static int level_of(const char *path)
{
	int level = 0;

	for (; *path; path++)
		level += *path == '/';
	return level;
}

void pmemu_choice_add_cgroup(struct pmemu_target *target)
{
	if (!nr_cgroup_targets)
		deepest_level = 0;
	deepest_level = max(deepest_level, level_of(target->cgroup));
	hash_add(cgroup_targets, &target->cgroup_link,
		 jhash(target->cgroup, strlen(target->cgroup), 0));
	WRITE_ONCE(nr_cgroup_targets, nr_cgroup_targets + 1);
}

void pmemu_choice_remove(struct pmemu_target *target)
{
	if (!hash_hashed(&target->cgroup_link))
		return;
	hash_del(&target->cgroup_link);
	WRITE_ONCE(nr_cgroup_targets, nr_cgroup_targets - 1);
}

bool pmemu_choice_has_cgroups(void)
{
	return READ_ONCE(nr_cgroup_targets);
}

static struct pmemu_target *if_running_process(struct pmemu_target *target)
{
	return target && target->pid && pmemu_target_is_running(target) ?
		       target :
		       NULL;
}

static struct pmemu_target *cgroup_target_at(const char *path)
{
	struct pmemu_target *target;

	hash_for_each_possible(cgroup_targets, target, cgroup_link,
			       jhash(path, strlen(path), 0))
		if (!strcmp(target->cgroup, path))
			return target;
	return NULL;
}

/* For a walk up the tree. Guarded by pmemu_members_lock. */
static char scratch_path[PMEMU_CGROUP_PATH_MAX + 2];

/* The deepest target at scratch_path or above, which is cut down to its path. */
static struct pmemu_target *deepest_target(void)
{
	struct pmemu_target *target;
	char *slash;

	while ((slash = strrchr(scratch_path, '/'))) {
		target = cgroup_target_at(scratch_path);
		if (target)
			return target;
		*slash = '\0';
	}
	return cgroup_target_at("/");
}

/* By path, so that a target outlives its cgroup when a unit restarts. */
static struct pmemu_target *cgroup_target_of(struct task_struct *task)
{
	struct cgroup *cgroup;

	lockdep_assert_held(&pmemu_members_lock);

	if (!nr_cgroup_targets)
		return NULL;

	/*
	 * A path costs the square of its depth, and any user can nest cgroups. One
	 * that is too long is cut, after all that can match.
	 */
	rcu_read_lock();
	cgroup = task_dfl_cgroup(task);
	cgroup_path(cgroup_ancestor(cgroup, deepest_level) ?: cgroup,
		    scratch_path, sizeof(scratch_path));
	rcu_read_unlock();
	return deepest_target();
}

static struct pmemu_target *cgroup_target_above(
	const struct pmemu_target *inner)
{
	if (nr_cgroup_targets == 1 || !strcmp(inner->cgroup, "/"))
		return NULL;
	strscpy(scratch_path, inner->cgroup, sizeof(scratch_path));
	*strrchr(scratch_path, '/') = '\0';
	return deepest_target();
}

/* An administrator's before a user's, then a process's before a cgroup's. */
static int rank(const struct pmemu_target *target)
{
	if (!target)
		return 0;
	return 1 + 2 * target->owner.admin + !!target->pid;
}

struct pmemu_choice pmemu_choice_make(struct task_struct *task,
				      struct pmemu_target *claim)
{
	struct pmemu_choice choice = {
		.held = if_running_process(pmemu_target_of(task)),
		.claim = if_running_process(claim),
		.by_cgroup = cgroup_target_of(task),
	};
	struct pmemu_target *best = rank(choice.claim) > rank(choice.held) ?
					    choice.claim :
					    choice.held;

	if (best && !pmemu_caller_may_slow(&best->owner, task)) {
		pmemu_target_degrade(best, PMEMU_FAULT_PRIVILEGED);
		best = NULL;
	}
	choice.best = rank(choice.by_cgroup) > rank(best) ? choice.by_cgroup :
							    best;
	return choice;
}

static void note_loss(struct pmemu_target *target,
		      const struct pmemu_target *best)
{
	if (!target || !best || target == best)
		return;
	if (target->pid && rank(target) < rank(best))
		pmemu_target_degrade(target, PMEMU_FAULT_OUTRANKED);
	/* A trial takes only a child of its own, for a moment. */
	else if (!best->domain.trial)
		pmemu_target_touch(target, PMEMU_TOUCH_OVERLAPPED);
}

void pmemu_choice_record(const struct pmemu_choice *choice)
{
	struct pmemu_target *outer;

	lockdep_assert_held(&pmemu_members_lock);

	note_loss(choice->held, choice->best);
	note_loss(choice->claim, choice->best);
	for (outer = choice->by_cgroup; outer;
	     outer = cgroup_target_above(outer))
		note_loss(outer, choice->best);
}

int pmemu_choice_check(const struct pmemu_target *target,
		       struct task_struct *task, struct pmemu_refusal *why)
{
	const struct pmemu_target *held;

	if (!task)
		return pmemu_refuse(why, PMEMU_REASON_PROCESS_EXITED);
	if (task->flags & PF_KTHREAD)
		return pmemu_refuse(why, PMEMU_REASON_KERNEL_THREAD);
	if (!pmemu_caller_may_slow(&target->owner, task))
		return pmemu_refuse(why, PMEMU_REASON_PROCESS_NOT_OWN);

	held = pmemu_target_of(task);
	if (held && held->owner.admin && !target->owner.admin)
		return pmemu_refuse(why,
				    PMEMU_REASON_PROCESS_HAS_ADMINS_TARGET);
	if (rank(held) >= rank(target))
		return pmemu_refuse(why, PMEMU_REASON_PROCESS_HAS_TARGET);
	if (get_nr_threads(task) >
	    pmemu_quota_of(&target->owner).threads_per_target)
		return pmemu_refuse(why, PMEMU_REASON_THREAD_LIMIT);
	return 0;
}
