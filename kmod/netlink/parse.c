// SPDX-License-Identifier: GPL-2.0
#include <linux/cgroup.h>
#include <linux/nsproxy.h>
#include <linux/string.h>

#include "arch/check.h"
#include "kmod/memory/profile.h"
#include "kmod/netlink/attr.h"
#include "kmod/netlink/description.h"
#include "kmod/netlink/parse.h"
#include "kmod/netlink/setup.h"
#include "kmod/target/members.h"

const struct nla_policy pmemu_machine_policy[PMEMU_MACHINE_A_MAX + 1] = {
	[PMEMU_MACHINE_A_BACKEND] = NLA_POLICY_MAX(NLA_U32,
						   PMEMU_NR_BACKENDS - 1),
	[PMEMU_MACHINE_A_EPOCH_MIN_NS] = { .type = NLA_U32 },
	[PMEMU_MACHINE_A_EPOCH_MAX_NS] = { .type = NLA_U32 },
	[PMEMU_MACHINE_A_GROUP] = { .type = NLA_U32 },
	[PMEMU_MACHINE_A_CPU] = NLA_POLICY_NESTED(pmemu_description_policy),
	[PMEMU_MACHINE_A_MEMBERS_KERNEL_TIME] = NLA_POLICY_MAX(NLA_U8, 1),
	[PMEMU_MACHINE_A_LOAN] = { .type = NLA_FLAG },
};

/* clang-format off */
#define SUBJECT_POLICY \
	[PMEMU_TARGET_A_PID] = NLA_POLICY_MIN(NLA_U32, 1), \
	[PMEMU_TARGET_A_CGROUP] = PMEMU_STRING_POLICY(PMEMU_CGROUP_PATH_MAX)

#define SELECTOR_POLICY [PMEMU_TARGET_A_ID] = { .type = NLA_U32 }, SUBJECT_POLICY

#define SETUP_POLICY \
	[PMEMU_TARGET_A_DEVICE] = NLA_POLICY_NESTED(pmemu_device_policy), \
	[PMEMU_TARGET_A_SECOND_DEVICE] = NLA_POLICY_NESTED(pmemu_device_policy), \
	[PMEMU_TARGET_A_CALIBRATION] = NLA_POLICY_NESTED(pmemu_calibration_policy), \
	[PMEMU_TARGET_A_E_CORE_CALIBRATION] = NLA_POLICY_NESTED(pmemu_calibration_policy), \
	[PMEMU_TARGET_A_EPOCH_MAX_NS] = { .type = NLA_U32 }, \
	[PMEMU_TARGET_A_BEST_EFFORT] = { .type = NLA_FLAG }, \
	[PMEMU_TARGET_A_OPTIONAL] = { .type = NLA_U32 }, \
	[PMEMU_TARGET_A_BROKEN_SIGNALS] = { .type = NLA_U32 }, \
	[PMEMU_TARGET_A_PREFETCH_GAIN_PCT] = NLA_POLICY_MAX(NLA_U32, PMEMU_PREFETCH_GAIN_MAX_PCT), \
	[PMEMU_TARGET_A_ROUTES] = { .type = NLA_BINARY }
/* clang-format on */

const struct nla_policy pmemu_start_policy[PMEMU_TARGET_A_MAX + 1] = {
	SUBJECT_POLICY,
	SETUP_POLICY,
	[PMEMU_TARGET_A_MODEL] = NLA_POLICY_MAX(NLA_U32, PMEMU_NR_MODELS - 1),
	[PMEMU_TARGET_A_NO_INJECT] = { .type = NLA_FLAG },
	[PMEMU_TARGET_A_HOLD] = { .type = NLA_FLAG },
	[PMEMU_TARGET_A_LABEL] = PMEMU_STRING_POLICY(PMEMU_LABEL_MAX),
	[PMEMU_TARGET_A_PAUSED] = { .type = NLA_FLAG },
	[PMEMU_TARGET_A_PROFILE] = { .type = NLA_FLAG },
	[PMEMU_TARGET_A_TRIAL] = { .type = NLA_FLAG },
	[PMEMU_TARGET_A_EPOCH_SHORTEST_NS] = { .type = NLA_U32 },
	[PMEMU_TARGET_A_EPOCH_LONGEST_NS] = { .type = NLA_U32 },
};

const struct nla_policy pmemu_set_policy[PMEMU_TARGET_A_MAX + 1] = {
	SELECTOR_POLICY,
	SETUP_POLICY,
};

const struct nla_policy pmemu_selector_policy[PMEMU_TARGET_A_CGROUP + 1] = {
	SELECTOR_POLICY,
};

const struct nla_policy pmemu_stop_policy[PMEMU_TARGET_A_HOLD + 1] = {
	SELECTOR_POLICY,
	[PMEMU_TARGET_A_HOLD] = { .type = NLA_FLAG },
};

const struct nla_policy pmemu_id_policy[PMEMU_TARGET_A_ID + 1] = {
	[PMEMU_TARGET_A_ID] = { .type = NLA_U32 },
};

const struct nla_policy pmemu_persist_policy[PMEMU_PERSIST_A_MAX + 1] = {
	[PMEMU_PERSIST_A_LINES] = { .type = NLA_U32 },
	[PMEMU_PERSIST_A_DRAINS] = { .type = NLA_U32 },
	[PMEMU_PERSIST_A_DELAY_NS] = { .type = NLA_U32 },
};

int pmemu_parse_flush(struct pmemu_request *request,
		      struct pmemu_accounts *flush)
{
	struct nlattr *const *attrs = request->attrs;

	*flush = (struct pmemu_accounts){
		.flushed_lines = pmemu_attr_u32(attrs[PMEMU_PERSIST_A_LINES],
						0),
		.drains = pmemu_attr_u32(attrs[PMEMU_PERSIST_A_DRAINS], 0),
		.flush_delay_ns =
			pmemu_attr_u32(attrs[PMEMU_PERSIST_A_DELAY_NS], 0),
	};
	if (flush->flushed_lines > PMEMU_PERSIST_LINES_MAX)
		return pmemu_refuse(&request->why, PMEMU_REASON_FLUSH_RANGE);
	return 0;
}

static int read_epochs(const struct nlattr *min, const struct nlattr *max,
		       struct pmemu_epoch_range *epochs,
		       struct pmemu_refusal *why)
{
	epochs->min_ns = pmemu_attr_u32(min, epochs->min_ns);
	epochs->max_ns = pmemu_attr_u32(max, epochs->max_ns);
	if (epochs->min_ns < PMEMU_EPOCH_FLOOR_NS ||
	    epochs->max_ns > PMEMU_EPOCH_CEILING_NS ||
	    epochs->min_ns > epochs->max_ns)
		return pmemu_refuse(why, PMEMU_REASON_EPOCH_RANGE);
	return 0;
}

int pmemu_parse_settings(struct pmemu_request *request,
			 struct pmemu_settings *settings)
{
	struct nlattr *const *attrs = request->attrs;

	settings->backend = pmemu_attr_u32(attrs[PMEMU_MACHINE_A_BACKEND],
					   settings->backend);
	settings->members_kernel_time =
		pmemu_attr_u8(attrs[PMEMU_MACHINE_A_MEMBERS_KERNEL_TIME],
			      settings->members_kernel_time);
	/* PMEMU_NO_GROUP maps to INVALID_GID. */
	if (attrs[PMEMU_MACHINE_A_GROUP])
		settings->group =
			make_kgid(&init_user_ns,
				  nla_get_u32(attrs[PMEMU_MACHINE_A_GROUP]));
	return read_epochs(attrs[PMEMU_MACHINE_A_EPOCH_MIN_NS],
			   attrs[PMEMU_MACHINE_A_EPOCH_MAX_NS],
			   &settings->epochs, &request->why);
}

static int check_cgroup(const char *path, const struct pmemu_caller *caller,
			struct pmemu_refusal *why)
{
	const struct cgroup *root =
		current->nsproxy->cgroup_ns->root_cset->dfl_cgrp;

	if (!caller->admin)
		return pmemu_refuse(why, PMEMU_REASON_CGROUP_NEEDS_ADMIN);
	if (root->level)
		return pmemu_refuse(why, PMEMU_REASON_CGROUP_NAMESPACE);
	if (!pmemu_path_is_plain(path))
		return pmemu_refuse(why, PMEMU_REASON_CGROUP_PATH);
	return 0;
}

/* The process of the pid in @attr, which may name any of its threads; or NULL. */
static struct pid *get_process(const struct nlattr *attr)
{
	struct task_struct *task;
	struct pid *pid = NULL;

	rcu_read_lock();
	task = pid_task(find_vpid(nla_get_u32(attr)), PIDTYPE_PID);
	if (task)
		pid = get_task_pid(task, PIDTYPE_TGID);
	rcu_read_unlock();
	return pid;
}

static int read_subject(struct pmemu_request *request,
			struct pmemu_target *target)
{
	const struct nlattr *cgroup = request->attrs[PMEMU_TARGET_A_CGROUP];
	const struct nlattr *pid = request->attrs[PMEMU_TARGET_A_PID];
	struct pmemu_refusal *why = &request->why;
	int err;

	if (!pid == !cgroup)
		return pmemu_refuse(why, PMEMU_REASON_NO_SUBJECT);
	if (pid) {
		target->pid = get_process(pid);
		return target->pid ? 0 :
				     pmemu_refuse(why, PMEMU_REASON_NO_PROCESS);
	}

	err = check_cgroup(nla_data(cgroup), &target->owner, why);
	if (err)
		return err;
	target->cgroup = nla_strdup(cgroup, GFP_KERNEL);
	return target->cgroup ? 0 : pmemu_refuse(why, PMEMU_REASON_NO_MEMORY);
}

static int read_own_epochs(struct pmemu_request *request,
			   struct pmemu_target *target)
{
	const struct nlattr *min =
		request->attrs[PMEMU_TARGET_A_EPOCH_SHORTEST_NS];
	const struct nlattr *max =
		request->attrs[PMEMU_TARGET_A_EPOCH_LONGEST_NS];

	target->domain.epochs = pmemu_settings.epochs;
	target->has_own_epochs = min || max;
	if (target->has_own_epochs && !target->owner.admin)
		return pmemu_refuse(&request->why,
				    PMEMU_REASON_EPOCHS_NEED_ADMIN);
	return read_epochs(min, max, &target->domain.epochs, &request->why);
}

static int read_profile(struct pmemu_request *request,
			struct pmemu_domain *domain)
{
	if (!request->attrs[PMEMU_TARGET_A_PROFILE])
		return 0;
	domain->profile = pmemu_profile_alloc();
	return domain->profile ?
		       0 :
		       pmemu_refuse(&request->why, PMEMU_REASON_NO_MEMORY);
}

struct pmemu_target *pmemu_parse_new_target(struct pmemu_request *request)
{
	struct nlattr *const *attrs = request->attrs;
	struct pmemu_target *target;
	int err;

	target = pmemu_target_alloc();
	if (!target)
		return ERR_PTR(
			pmemu_refuse(&request->why, PMEMU_REASON_NO_MEMORY));

	target->owner = request->caller;
	target->domain.is_admins = target->owner.admin;
	target->model = pmemu_attr_u32(attrs[PMEMU_TARGET_A_MODEL],
				       PMEMU_MODEL_DEFAULT);
	target->domain.no_inject =
		nla_get_flag(attrs[PMEMU_TARGET_A_NO_INJECT]);
	target->domain.trial = nla_get_flag(attrs[PMEMU_TARGET_A_TRIAL]);
	target->paused = nla_get_flag(attrs[PMEMU_TARGET_A_PAUSED]);
	if (target->paused)
		pmemu_target_touch(target, PMEMU_TOUCH_BEGAN_PAUSED);
	if (nla_get_flag(attrs[PMEMU_TARGET_A_HOLD]))
		target->holder = get_task_pid(current, PIDTYPE_TGID);
	pmemu_attr_string(target->label, sizeof(target->label),
			  attrs[PMEMU_TARGET_A_LABEL]);

	err = read_own_epochs(request, target) ?: read_subject(request, target);
	if (!err)
		err = read_profile(request, &target->domain);
	if (err) {
		pmemu_target_free(target);
		return ERR_PTR(err);
	}
	return target;
}

static bool is_selected(const struct pmemu_target *target,
			struct nlattr *const *attrs)
{
	if (attrs[PMEMU_TARGET_A_ID])
		return target->domain.id ==
		       nla_get_u32(attrs[PMEMU_TARGET_A_ID]);
	/* By number, as the process itself may be gone. */
	if (attrs[PMEMU_TARGET_A_PID])
		return pid_vnr(target->pid) ==
		       nla_get_u32(attrs[PMEMU_TARGET_A_PID]);
	return target->cgroup &&
	       !nla_strcmp(attrs[PMEMU_TARGET_A_CGROUP], target->cgroup);
}

/* Whether the pid is slowed, though as part of a target started on something else. */
static bool is_covered(const struct nlattr *attr,
		       const struct pmemu_caller *caller)
{
	struct pid *pid = get_process(attr);
	const struct pmemu_target *target = pmemu_members_target_of(pid);

	put_pid(pid);
	return target && pmemu_target_is_visible(target, caller);
}

unsigned int pmemu_parse_nr_selectors(struct pmemu_request *request)
{
	return !!request->attrs[PMEMU_TARGET_A_ID] +
	       !!request->attrs[PMEMU_TARGET_A_PID] +
	       !!request->attrs[PMEMU_TARGET_A_CGROUP];
}

struct pmemu_target *pmemu_parse_select(struct pmemu_request *request)
{
	const struct nlattr *pid = request->attrs[PMEMU_TARGET_A_PID];
	const struct pmemu_caller *caller = &request->caller;
	struct pmemu_target *target, *found = NULL;
	struct nlattr *const *attrs = request->attrs;
	unsigned long id;

	if (pmemu_parse_nr_selectors(request) != 1)
		return ERR_PTR(pmemu_refuse(&request->why,
					    PMEMU_REASON_NOT_ONE_SELECTOR));

	xa_for_each(&pmemu_targets, id, target) {
		if (!pmemu_target_is_visible(target, caller) ||
		    !is_selected(target, attrs))
			continue;
		if (!found || pmemu_target_is_running(target) ||
		    !pmemu_target_is_running(found))
			found = target;
	}
	if (found)
		return found;
	if (pid && is_covered(pid, caller))
		return ERR_PTR(pmemu_refuse(&request->why,
					    PMEMU_REASON_PART_OF_TARGET));
	return ERR_PTR(
		pmemu_refuse(&request->why, pmemu_no_target_reason(caller)));
}
