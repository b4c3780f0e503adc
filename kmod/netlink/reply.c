// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <net/netlink.h>

#include "kmod/netlink/reply.h"
#include "kmod/pmu/engine.h"
#include "kmod/target/members.h"
#include "kmod/target/settings.h"
#include "kmod/task/process.h"
#include "version.h"

static int put_flag_if(struct sk_buff *skb, int type, bool set)
{
	return set ? nla_put_flag(skb, type) : 0;
}

static int put_u32_if(struct sk_buff *skb, int type, u32 figure)
{
	return figure ? nla_put_u32(skb, type, figure) : 0;
}

static int put_string_if(struct sk_buff *skb, int type, const char *string)
{
	return string && *string ? nla_put_string(skb, type, string) : 0;
}

static int put_cpus_if(struct sk_buff *skb, int type,
		       const struct cpumask *cpus)
{
	int size = snprintf(NULL, 0, "%*pbl", cpumask_pr_args(cpus)) + 1;
	struct nlattr *attr;

	if (cpumask_empty(cpus))
		return 0;
	attr = nla_reserve(skb, type, size);
	if (!attr)
		return -EMSGSIZE;
	snprintf(nla_data(attr), size, "%*pbl", cpumask_pr_args(cpus));
	return 0;
}

int pmemu_reply_machine(struct sk_buff *skb, const struct pmemu_caller *caller)
{
	const struct pmemu_settings *settings = &pmemu_settings;
	const struct pmemu_cpu *cpu = pmemu_pmu.cpu;

	if (nla_put_string(skb, PMEMU_MACHINE_A_VERSION, PMEMU_VERSION) ||
	    put_string_if(skb, PMEMU_MACHINE_A_CPU_NAME,
			  cpu ? cpu->name : NULL) ||
	    put_string_if(skb, PMEMU_MACHINE_A_OBSTACLE,
			  pmemu_reason_line(pmemu_pmu.obstacle)) ||
	    put_u32_if(skb, PMEMU_MACHINE_A_OBSTACLE_REASON,
		       pmemu_pmu.obstacle) ||
	    nla_put_u32(skb, PMEMU_MACHINE_A_BACKEND, settings->backend) ||
	    nla_put_u32(skb, PMEMU_MACHINE_A_EPOCH_MIN_NS,
			settings->epochs.min_ns) ||
	    nla_put_u32(skb, PMEMU_MACHINE_A_EPOCH_MAX_NS,
			settings->epochs.max_ns) ||
	    nla_put_u32(skb, PMEMU_MACHINE_A_GROUP,
			from_kgid(current_user_ns(), settings->group)) ||
	    nla_put_u8(skb, PMEMU_MACHINE_A_MEMBERS_KERNEL_TIME,
		       settings->members_kernel_time) ||
	    put_cpus_if(skb, PMEMU_MACHINE_A_E_CORES, &pmemu_pmu.e_cores) ||
	    put_cpus_if(skb, PMEMU_MACHINE_A_LOW_POWER_CORES,
			&pmemu_pmu.low_power_cores) ||
	    put_flag_if(skb, PMEMU_MACHINE_A_HOOKED, pmemu_engine_backend()) ||
	    put_flag_if(skb, PMEMU_MACHINE_A_CALLER_IS_ADMIN, caller->admin) ||
	    put_flag_if(skb, PMEMU_MACHINE_A_CALLER_IS_MEMBER, caller->member))
		return -EMSGSIZE;
	return 0;
}

#define VALUE_SUM(member) accounts->member
#define VALUE_MAX(member) accounts->member
#define VALUE_DERIVED(member) pmemu_accounts_##member(accounts)
#define ACCOUNT_VALUE(number, attr, member, total, ...) \
	[number] = VALUE_##total(member),

static int put_accounts(struct sk_buff *skb, int type,
			const struct pmemu_accounts *accounts)
{
	const u64 values[PMEMU_ACCOUNTS_A_MAX + 1] = {
		PMEMU_ACCOUNTS(ACCOUNT_VALUE)
	};
	struct nlattr *nest = nla_nest_start(skb, type);
	int attr;

	if (!nest)
		return -EMSGSIZE;
	for (attr = PMEMU_ACCOUNTS_A_PAD + 1; attr <= PMEMU_ACCOUNTS_A_MAX;
	     attr++)
		if (nla_put_u64_64bit(skb, attr, values[attr],
				      PMEMU_ACCOUNTS_A_PAD))
			return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

#define PUT_LATENCY(number, member) put_u32_if(skb, number, device->member)
#define PUT_BANDWIDTH PUT_LATENCY
#define PUT_SIZE PUT_LATENCY
#define PUT_NODE(number, member) \
	(device->has_##member && nla_put_u32(skb, number, device->member))
#define PUT_FRACTION PUT_NODE
#define PUT_FLAG(number, member) put_flag_if(skb, number, device->member)
#define PUT_STRING(number, member) put_string_if(skb, number, device->member)
#define PUT_PATH PUT_STRING
#define PUT_NODES(number, member) \
	(device->member && nla_put(skb, number, sizeof(u64), &device->member))
#define PUT_CURVES(number, member)                                \
	(device->member.count &&                                  \
	 nla_put(skb, number, pmemu_curves_size(&device->member), \
		 device->member.curve))
#define OR_PUT_FIELD(number, attr, member, kind, ...) \
	|| PUT_##kind(number, member)

static int put_tier(struct sk_buff *skb, int type,
		    const struct pmemu_device *device)
{
	struct nlattr *nest = nla_nest_start(skb, type);

	if (!nest PMEMU_DEVICE_FIELDS(OR_PUT_FIELD))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static noinline_for_stack int put_device_nest(struct sk_buff *skb,
					      const struct pmemu_setup *setup)
{
	const struct pmemu_device device = pmemu_setup_device(setup);

	return put_tier(skb, PMEMU_TARGET_A_DEVICE, &device);
}

static int put_calibration(struct sk_buff *skb, int type,
			   const struct pmemu_calibration *calibration,
			   const char *source)
{
	struct nlattr *nest = nla_nest_start(skb, type);

	if (!nest ||
	    nla_put_u32(skb, PMEMU_CALIBRATION_A_DRAM_LATENCY_PS,
			calibration->dram_latency_ps) ||
	    nla_put_u32(skb, PMEMU_CALIBRATION_A_STALL_PER_MISS_PS,
			calibration->stall_per_miss_ps) ||
	    nla_put_u32(skb, PMEMU_CALIBRATION_A_INTERRUPT_COST_NS,
			calibration->interrupt_cost_ns) ||
	    put_u32_if(skb, PMEMU_CALIBRATION_A_PARALLELISM_PCT,
		       calibration->parallelism_pct) ||
	    put_u32_if(skb, PMEMU_CALIBRATION_A_STREAM_DEPTH_PCT,
		       calibration->constants.stream_depth_pct) ||
	    put_u32_if(skb, PMEMU_CALIBRATION_A_LATE_GAIN_PCT,
		       calibration->constants.late_gain_pct) ||
	    put_u32_if(skb, PMEMU_CALIBRATION_A_LATE_SLACK_NS,
		       calibration->constants.late_slack_ns) ||
	    put_string_if(skb, PMEMU_CALIBRATION_A_SOURCE, source))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int put_setup(struct sk_buff *skb, const struct pmemu_setup *setup)
{
	if (put_device_nest(skb, setup) ||
	    (pmemu_setup_nr_tiers(setup) > 1 &&
	     put_tier(skb, PMEMU_TARGET_A_SECOND_DEVICE, &setup->second)) ||
	    put_calibration(skb, PMEMU_TARGET_A_CALIBRATION,
			    &setup->calibration[PMEMU_CORE_MAIN],
			    setup->source) ||
	    (setup->has_e_core_calibration &&
	     put_calibration(skb, PMEMU_TARGET_A_E_CORE_CALIBRATION,
			     &setup->calibration[PMEMU_CORE_EFFICIENT],
			     NULL)) ||
	    nla_put_u32(skb, PMEMU_TARGET_A_EPOCH_MAX_NS,
			setup->epoch_max_ns) ||
	    nla_put_u32(skb, PMEMU_TARGET_A_MODEL, setup->budget.model) ||
	    nla_put_u32(skb, PMEMU_TARGET_A_ORIGIN, setup->budget.origin) ||
	    nla_put_u32(skb, PMEMU_TARGET_A_NOTES, setup->budget.notes) ||
	    nla_put_u32(skb, PMEMU_TARGET_A_LEFT_OUT, setup->budget.left_out) ||
	    nla_put_u32(skb, PMEMU_TARGET_A_SIGNALS, setup->budget.signals) ||
	    put_u32_if(skb, PMEMU_TARGET_A_OPTIONAL, setup->device.optional) ||
	    put_u32_if(skb, PMEMU_TARGET_A_BROKEN_SIGNALS,
		       setup->broken_signals) ||
	    put_u32_if(skb, PMEMU_TARGET_A_PREFETCH_GAIN_PCT,
		       setup->prefetch_gain_pct) ||
	    put_flag_if(skb, PMEMU_TARGET_A_BEST_EFFORT, setup->best_effort))
		return -EMSGSIZE;
	return 0;
}

static int put_members(struct sk_buff *skb, const struct pmemu_target *target,
		       const struct pmemu_thread *self)
{
	/* To a client, a target runs until its report is final. */
	u32 state = pmemu_target_is_final(target) ? target->state :
						    PMEMU_TARGET_RUNNING;
	bool full;

	spin_lock(&pmemu_members_lock);
	full = nla_put_u32(skb, PMEMU_TARGET_A_STATE, state) ||
	       put_flag_if(skb, PMEMU_TARGET_A_PAUSED,
			   self ? self->paused :
				  pmemu_target_is_paused(target)) ||
	       put_string_if(skb, PMEMU_TARGET_A_COMM, target->comm) ||
	       nla_put_u32(skb, PMEMU_TARGET_A_THREADS,
			   target->domain.nr_threads) ||
	       nla_put_u32(skb, PMEMU_TARGET_A_THREADS_SEEN,
			   target->nr_threads_seen);
	spin_unlock(&pmemu_members_lock);
	return full ? -EMSGSIZE : 0;
}

static int put_count(struct sk_buff *skb, int type, u64 count)
{
	return nla_put_u64_64bit(skb, type, count, PMEMU_TARGET_A_UNSPEC);
}

static int put_sampling(struct sk_buff *skb, const struct pmemu_domain *domain)
{
	if (!domain->is_sampled)
		return 0;
	if (put_flag_if(skb, PMEMU_TARGET_A_PROFILE, domain->profile) ||
	    put_count(skb, PMEMU_TARGET_A_SAMPLES,
		      atomic64_read(&domain->nr_samples)) ||
	    put_count(skb, PMEMU_TARGET_A_SLOW_SAMPLES,
		      atomic64_read(&domain->nr_slow_samples)) ||
	    put_count(skb, PMEMU_TARGET_A_SAMPLING_ERROR_NS,
		      pmemu_domain_chance_ns(domain)) ||
	    put_count(skb, PMEMU_TARGET_A_SECOND_DELAY_NS,
		      atomic64_read(&domain->second_delay_ns)))
		return -EMSGSIZE;
	return 0;
}

static int put_trial(struct sk_buff *skb, const struct pmemu_target *target)
{
	u64 counts[PMEMU_NR_SIGNALS];
	unsigned int i;

	if (!target->domain.trial)
		return 0;
	for (i = 0; i < PMEMU_NR_SIGNALS; i++)
		counts[i] = atomic64_read(&target->domain.counts[i]);
	if (nla_put_flag(skb, PMEMU_TARGET_A_TRIAL) ||
	    nla_put(skb, PMEMU_TARGET_A_COUNTS, sizeof(counts), counts) ||
	    put_count(skb, PMEMU_TARGET_A_CYCLES,
		      atomic64_read(&target->domain.cycles)))
		return -EMSGSIZE;
	return 0;
}

static int put_record(struct sk_buff *skb, const struct pmemu_target *target)
{
	const struct pmemu_epoch_range *epochs = &target->domain.epochs;
	u32 longest_ns = min_not_zero(epochs->max_ns,
				      pmemu_target_setup(target)->epoch_max_ns);

	if (nla_put_u32(skb, PMEMU_TARGET_A_TOUCHES,
			READ_ONCE(target->touches)) ||
	    nla_put_u32(skb, PMEMU_TARGET_A_EPOCH_SHORTEST_NS,
			epochs->min_ns) ||
	    nla_put_u32(skb, PMEMU_TARGET_A_EPOCH_LONGEST_NS,
			max(longest_ns, epochs->min_ns)))
		return -EMSGSIZE;
	return 0;
}

#define FAULT_LINE(name, line) line,

static int put_faults(struct sk_buff *skb, unsigned long faults)
{
	static const char *const lines[] = { PMEMU_FAULTS(FAULT_LINE) };

	if (!faults)
		return 0;
	return nla_put_u32(skb, PMEMU_TARGET_A_FAULTS, faults) ?:
		       nla_put_string(skb, PMEMU_TARGET_A_DEGRADED,
				      lines[__ffs(faults)]);
}

static int put_target(struct sk_buff *skb, struct pmemu_target *target,
		      const struct pmemu_thread *self)
{
	uid_t uid = from_kuid_munged(current_user_ns(), target->owner.uid);
	struct pmemu_accounts totals;

	pmemu_target_totals(target, &totals);

	if (nla_put_u32(skb, PMEMU_TARGET_A_ID, target->domain.id) ||
	    (target->pid &&
	     nla_put_u32(skb, PMEMU_TARGET_A_PID, pid_vnr(target->pid))) ||
	    put_string_if(skb, PMEMU_TARGET_A_CGROUP, target->cgroup) ||
	    put_setup(skb, pmemu_target_setup(target)) ||
	    put_flag_if(skb, PMEMU_TARGET_A_NO_INJECT,
			target->domain.no_inject) ||
	    put_flag_if(skb, PMEMU_TARGET_A_HOLD,
			pmemu_process_lives(target->holder)) ||
	    put_string_if(skb, PMEMU_TARGET_A_LABEL, target->label) ||
	    nla_put_u32(skb, PMEMU_TARGET_A_UID, uid) ||
	    put_flag_if(skb, PMEMU_TARGET_A_BY_ADMIN, target->owner.admin) ||
	    nla_put_u32(skb, PMEMU_TARGET_A_BACKEND, target->backend) ||
	    put_members(skb, target, self) || put_trial(skb, target) ||
	    put_sampling(skb, &target->domain) || put_record(skb, target) ||
	    put_accounts(skb, PMEMU_TARGET_A_ACCOUNTS, &totals) ||
	    put_faults(skb, pmemu_domain_faults(&target->domain, &totals)))
		return -EMSGSIZE;
	return 0;
}

int pmemu_reply_target(struct sk_buff *skb, struct pmemu_target *target)
{
	return put_target(skb, target, NULL);
}

int pmemu_reply_self(struct sk_buff *skb, const struct pmemu_thread *self)
{
	return put_target(skb, pmemu_thread_target(self), self);
}

int pmemu_reply_persist(struct sk_buff *skb, const struct pmemu_thread *self)
{
	const struct pmemu_target *target = pmemu_thread_target(self);

	if (nla_put_u32(skb, PMEMU_TARGET_A_ID, target->domain.id) ||
	    put_device_nest(skb, pmemu_domain_setup(self->domain)) ||
	    put_flag_if(skb, PMEMU_TARGET_A_NO_INJECT,
			target->domain.no_inject) ||
	    put_flag_if(skb, PMEMU_TARGET_A_PAUSED, READ_ONCE(self->paused)))
		return -EMSGSIZE;
	return 0;
}

static int put_task(struct sk_buff *skb, struct task_struct *task)
{
	char comm[TASK_COMM_LEN];

	/* The task may be renaming itself, and nla_put_string() reads twice. */
	strscpy(comm, task->comm, sizeof(comm));
	if (nla_put_u32(skb, PMEMU_THREAD_A_TID, task_pid_vnr(task)) ||
	    nla_put_u32(skb, PMEMU_THREAD_A_PID, task_tgid_vnr(task)) ||
	    nla_put_string(skb, PMEMU_THREAD_A_COMM, comm))
		return -EMSGSIZE;
	return 0;
}

int pmemu_reply_thread(struct sk_buff *skb, const struct pmemu_thread *thread)
{
	struct pmemu_accounts accounts;
	int err;

	spin_lock(&pmemu_members_lock);
	err = pmemu_thread_has_left(thread) ? -ENOENT :
					      put_task(skb, thread->task);
	spin_unlock(&pmemu_members_lock);
	if (err)
		return err;

	pmemu_thread_accounts(thread, &accounts);
	return put_flag_if(skb, PMEMU_THREAD_A_PAUSED, thread->paused) ?:
		       put_accounts(skb, PMEMU_THREAD_A_ACCOUNTS, &accounts);
}

int pmemu_reply_site(struct sk_buff *skb, const struct pmemu_site_total *total)
{
	if (put_string_if(skb, PMEMU_SITE_A_CODE, total->site.code) ||
	    nla_put_u64_64bit(skb, PMEMU_SITE_A_OFFSET, total->site.offset,
			      PMEMU_SITE_A_PAD) ||
	    put_string_if(skb, PMEMU_SITE_A_DATA, total->site.data) ||
	    nla_put_u64_64bit(skb, PMEMU_SITE_A_DELAY_NS, total->delay_ns,
			      PMEMU_SITE_A_PAD) ||
	    nla_put_u32(skb, PMEMU_SITE_A_SAMPLES, total->nr_samples))
		return -EMSGSIZE;
	return 0;
}
