// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/netlink/message.h"

#include <netlink/attr.h>

#include "uapi/pmemu_cpu.h"

/* An empty string is left out. */
static bool put_string(struct nl_msg *msg, int type, const char *string)
{
	return !*string || !nla_put_string(msg, type, string);
}

static bool put_flag(struct nl_msg *msg, int type, bool set)
{
	return !set || !nla_put_flag(msg, type);
}

/* So is a figure of 0. */
static bool put_figure(struct nl_msg *msg, int type, u32 figure)
{
	return !figure || !nla_put_u32(msg, type, figure);
}

bool pmemu_put_selector(struct nl_msg *msg,
			const struct pmemu_selector *selector)
{
	if (selector->id)
		return !nla_put_u32(msg, PMEMU_TARGET_A_ID, selector->id);
	if (selector->pid)
		return !nla_put_u32(msg, PMEMU_TARGET_A_PID, selector->pid);
	return put_string(msg, PMEMU_TARGET_A_CGROUP, selector->cgroup);
}

#define PUT_LATENCY(type, member) put_figure(msg, type, device->member)
#define PUT_BANDWIDTH PUT_LATENCY
#define PUT_SIZE PUT_LATENCY
#define PUT_NODE(type, member) \
	(!device->has_##member || !nla_put_u32(msg, type, device->member))
#define PUT_FRACTION PUT_NODE
#define PUT_FLAG(type, member) put_flag(msg, type, device->member)
#define PUT_STRING(type, member) put_string(msg, type, device->member)
#define PUT_PATH PUT_STRING
#define PUT_NODES(type, member) \
	(!device->member || !nla_put_u64(msg, type, device->member))
#define PUT_CURVES(type, member)                                 \
	(!device->member.count ||                                \
	 !nla_put(msg, type, pmemu_curves_size(&device->member), \
		  device->member.curve))
#define PUT(number, attr, member, kind, ...) \
	if (!PUT_##kind(number, member))     \
		return false;

static bool put_device(struct nl_msg *msg, int type,
		       const struct pmemu_device *device)
{
	struct nlattr *nest = nla_nest_start(msg, type | NLA_F_NESTED);

	if (!nest)
		return false;
	PMEMU_DEVICE_FIELDS(PUT)
	return !nla_nest_end(msg, nest);
}

static bool put_calibration(struct nl_msg *msg, int type,
			    const struct pmemu_calibration *calibration,
			    const char *source)
{
	struct nlattr *nest = nla_nest_start(msg, type | NLA_F_NESTED);

	return nest &&
	       !nla_put_u32(msg, PMEMU_CALIBRATION_A_DRAM_LATENCY_PS,
			    calibration->dram_latency_ps) &&
	       !nla_put_u32(msg, PMEMU_CALIBRATION_A_STALL_PER_MISS_PS,
			    calibration->stall_per_miss_ps) &&
	       !nla_put_u32(msg, PMEMU_CALIBRATION_A_INTERRUPT_COST_NS,
			    calibration->interrupt_cost_ns) &&

	       put_figure(msg, PMEMU_CALIBRATION_A_PARALLELISM_PCT,
			  calibration->parallelism_pct) &&
	       put_figure(msg, PMEMU_CALIBRATION_A_STREAM_DEPTH_PCT,
			  calibration->constants.stream_depth_pct) &&
	       put_figure(msg, PMEMU_CALIBRATION_A_LATE_GAIN_PCT,
			  calibration->constants.late_gain_pct) &&
	       put_figure(msg, PMEMU_CALIBRATION_A_LATE_SLACK_NS,
			  calibration->constants.late_slack_ns) &&
	       put_string(msg, PMEMU_CALIBRATION_A_SOURCE, source) &&
	       !nla_nest_end(msg, nest);
}

bool pmemu_put_tuning(struct nl_msg *msg, const struct pmemu_tuning *tuning)
{
	return put_device(msg, PMEMU_TARGET_A_DEVICE, &tuning->device) &&
	       (!*tuning->device.second_tier ||
		put_device(msg, PMEMU_TARGET_A_SECOND_DEVICE,
			   &tuning->second)) &&
	       put_calibration(msg, PMEMU_TARGET_A_CALIBRATION,
			       &tuning->calibration,
			       tuning->calibration_source) &&
	       (!tuning->e_core_calibration.dram_latency_ps ||
		put_calibration(msg, PMEMU_TARGET_A_E_CORE_CALIBRATION,
				&tuning->e_core_calibration, "")) &&
	       put_flag(msg, PMEMU_TARGET_A_BEST_EFFORT, tuning->best_effort) &&
	       !nla_put_u32(msg, PMEMU_TARGET_A_OPTIONAL,
			    tuning->device.optional) &&
	       !nla_put_u32(msg, PMEMU_TARGET_A_BROKEN_SIGNALS,
			    tuning->broken_signals) &&
	       !nla_put_u32(msg, PMEMU_TARGET_A_PREFETCH_GAIN_PCT,
			    tuning->prefetch_gain_pct) &&
	       (!tuning->nr_routes ||
		!nla_put(msg, PMEMU_TARGET_A_ROUTES,
			 tuning->nr_routes * sizeof(*tuning->routes),
			 tuning->routes)) &&
	       !nla_put_u32(msg, PMEMU_TARGET_A_EPOCH_MAX_NS,
			    tuning->epoch_max_ns);
}

bool pmemu_put_target(struct nl_msg *msg,
		      const struct pmemu_target_info *target)
{
	return pmemu_put_selector(msg, &target->selector) &&
	       pmemu_put_tuning(msg, &target->tuning) &&
	       !nla_put_u32(msg, PMEMU_TARGET_A_MODEL, target->model) &&
	       put_flag(msg, PMEMU_TARGET_A_NO_INJECT, target->no_inject) &&
	       put_flag(msg, PMEMU_TARGET_A_HOLD, target->hold) &&
	       put_flag(msg, PMEMU_TARGET_A_PAUSED, target->paused) &&
	       put_flag(msg, PMEMU_TARGET_A_PROFILE, target->profile) &&
	       put_flag(msg, PMEMU_TARGET_A_TRIAL, target->trial) &&
	       put_string(msg, PMEMU_TARGET_A_LABEL, target->label);
}

bool pmemu_put_epochs(struct nl_msg *msg, struct pmemu_epoch_bounds epochs)
{
	return put_figure(msg, PMEMU_TARGET_A_EPOCH_SHORTEST_NS,
			  epochs.min_ns) &&
	       put_figure(msg, PMEMU_TARGET_A_EPOCH_LONGEST_NS, epochs.max_ns);
}

static bool put_event(struct nl_msg *msg, enum pmemu_core_type type,
		      enum pmemu_signal signal,
		      const struct pmemu_described_event *event)
{
	struct nlattr *nest = nla_nest_start(msg,
					     PMEMU_CPU_A_EVENT | NLA_F_NESTED);

	return nest &&
	       !nla_put_string(msg, PMEMU_CPU_EVENT_A_SIGNAL,
			       pmemu_signal_name(signal)) &&
	       (type == PMEMU_CORE_MAIN ||
		!nla_put_flag(msg, PMEMU_CPU_EVENT_A_E_CORE)) &&
	       !nla_put_u64(msg, PMEMU_CPU_EVENT_A_CONFIG, event->config) &&
	       !nla_put_u64(msg, PMEMU_CPU_EVENT_A_OFFCORE, event->offcore) &&
	       (!event->counters || !nla_put_u8(msg, PMEMU_CPU_EVENT_A_COUNTERS,
						event->counters)) &&
	       !nla_nest_end(msg, nest);
}

static bool put_cpu_description(struct nl_msg *msg,
				const struct pmemu_cpu_description *description)
{
	struct nlattr *nest;

	/* libnl would drop a nest that stays empty. */
	if (pmemu_description_is_empty(description))
		return !nla_put(msg, PMEMU_MACHINE_A_CPU | NLA_F_NESTED, 0,
				NULL);

	nest = nla_nest_start(msg, PMEMU_MACHINE_A_CPU | NLA_F_NESTED);
	if (!nest ||
	    (description->like &&
	     nla_put_string(msg, PMEMU_CPU_A_LIKE, description->like->key)))
		return false;
	for (int type = 0; type < PMEMU_NR_CORE_TYPES; type++)
		for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
			if (description->events[type][i].config &&
			    !put_event(msg, type, i,
				       &description->events[type][i]))
				return false;
	return !nla_nest_end(msg, nest);
}

bool pmemu_put_settings(struct nl_msg *msg,
			const struct pmemu_settings_info *settings)
{
	return !nla_put_u32(msg, PMEMU_MACHINE_A_BACKEND, settings->backend) &&
	       !nla_put_u32(msg, PMEMU_MACHINE_A_EPOCH_MIN_NS,
			    settings->epoch_min_ns) &&
	       !nla_put_u32(msg, PMEMU_MACHINE_A_EPOCH_MAX_NS,
			    settings->epoch_max_ns) &&
	       !nla_put_u32(msg, PMEMU_MACHINE_A_GROUP, settings->group) &&
	       !nla_put_u8(msg, PMEMU_MACHINE_A_MEMBERS_KERNEL_TIME,
			   settings->members_kernel_time) &&
	       put_cpu_description(msg, &settings->cpu);
}
