// SPDX-License-Identifier: GPL-2.0
/* A process target covers a task by descent, and a cgroup target by its path. */
#include <linux/cgroup.h>
#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/sched/signal.h>

#include "choice.h"
#include "members.h"
#include "quota.h"
#include "refuse.h"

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

/* By path, so that a target outlives its cgroup when a unit restarts. */
static struct pmemu_target *cgroup_target_of(struct task_struct *task)
{
	/* A longer path is cut, after all that can match. */
	static char path[PMEMU_CGROUP_PATH_MAX + 2];
	struct pmemu_target *target;
	struct cgroup *cgroup;
	char *slash;

	/* It guards @path too. */
	lockdep_assert_held(&pmemu_members_lock);

	if (!nr_cgroup_targets)
		return NULL;

	/* A path costs the square of its depth, and any user can nest cgroups. */
	rcu_read_lock();
	cgroup = task_dfl_cgroup(task);
	cgroup_path(cgroup_ancestor(cgroup, deepest_level) ?: cgroup, path,
		    sizeof(path));
	rcu_read_unlock();

	/* The deepest wins. */
	while ((slash = strrchr(path, '/'))) {
		target = cgroup_target_at(path);
		if (target)
			return target;
		*slash = '\0';
	}
	return cgroup_target_at("/");
}

/* An administrator's before a user's, then a process's before a cgroup's. */
static int rank(const struct pmemu_target *target)
{
	if (!target)
		return 0;
	return 1 + 2 * target->owner.admin + !!target->pid;
}

struct pmemu_target *pmemu_choice_make(struct task_struct *task,
				       struct pmemu_target *claim)
{
	struct pmemu_target *held = if_running_process(pmemu_target_of(task));
	struct pmemu_target *by_cgroup = cgroup_target_of(task);
	struct pmemu_target *best;

	claim = if_running_process(claim);
	best = rank(claim) > rank(held) ? claim : held;
	if (best && !pmemu_caller_may_slow(&best->owner, task)) {
		pmemu_target_degrade(best, PMEMU_FAULT_PRIVILEGED);
		best = NULL;
	}
	if (rank(by_cgroup) > rank(best))
		best = by_cgroup;

	if (held && rank(held) < rank(best))
		pmemu_target_degrade(held, PMEMU_FAULT_OUTRANKED);
	if (claim && rank(claim) < rank(best))
		pmemu_target_degrade(claim, PMEMU_FAULT_OUTRANKED);
	return best;
}

int pmemu_choice_check(const struct pmemu_target *target,
		       struct task_struct *task, struct netlink_ext_ack *extack)
{
	const struct pmemu_target *held;

	if (!task)
		return pmemu_refuse(
			extack, -ESRCH,
			"there is no such process, or it has exited; check the pid with ps");
	if (task->flags & PF_KTHREAD)
		return pmemu_refuse(
			extack, -EINVAL,
			"this is a kernel thread, which never runs in user mode; name a user process");
	if (!pmemu_caller_may_slow(&target->owner, task))
		return pmemu_refuse(
			extack, -EPERM,
			"permission denied: the process is privileged or another user's; name one of your own, or ask an administrator");

	held = pmemu_target_of(task);
	if (held && held->owner.admin && !target->owner.admin)
		return pmemu_refuse(
			extack, -EEXIST,
			"the process already has an administrator's target, which comes before yours; ask them to stop it");
	if (rank(held) >= rank(target))
		return pmemu_refuse(
			extack, -EEXIST,
			"the process already has a target; change that with set, or stop it first");
	if (get_nr_threads(task) >
	    pmemu_quota_of(&target->owner).threads_per_target)
		return pmemu_refuse(
			extack, -ENOSPC,
			"the process has more threads than one target may; run it with fewer");
	return 0;
}
