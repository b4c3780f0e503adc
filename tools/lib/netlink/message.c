// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/netlink/message.h"

#include <linux/genetlink.h>
#include <netlink/attr.h>
#include <string.h>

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
#define PUT_NODE(type, member) \
	(!device->has_##member || !nla_put_u32(msg, type, device->member))
#define PUT_FLAG(type, member) put_flag(msg, type, device->member)
#define PUT_STRING(type, member) put_string(msg, type, device->member)
#define PUT(number, attr, member, kind, ...) \
	if (!PUT_##kind(number, member))     \
		return false;

static bool put_device(struct nl_msg *msg, const struct pmemu_device *device)
{
	struct nlattr *nest = nla_nest_start(msg, PMEMU_TARGET_A_DEVICE |
							  NLA_F_NESTED);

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
	       put_string(msg, PMEMU_CALIBRATION_A_SOURCE, source) &&
	       !nla_nest_end(msg, nest);
}

bool pmemu_put_tuning(struct nl_msg *msg, const struct pmemu_tuning *tuning)
{
	return put_device(msg, &tuning->device) &&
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

bool pmemu_put_target(struct nl_msg *msg, const struct pmemu_target *target)
{
	return pmemu_put_selector(msg, &target->selector) &&
	       pmemu_put_tuning(msg, &target->tuning) &&
	       !nla_put_u32(msg, PMEMU_TARGET_A_MODEL, target->model) &&
	       put_flag(msg, PMEMU_TARGET_A_NO_INJECT, target->no_inject) &&
	       put_flag(msg, PMEMU_TARGET_A_HOLD, target->hold) &&
	       put_flag(msg, PMEMU_TARGET_A_PAUSED, target->paused) &&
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
			const struct pmemu_settings *settings)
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

/* A run of attributes: a message's own, or those in a nest. */
struct attributes {
	const struct nlattr *first;
	int length;
};

static struct attributes after_header(struct nlmsghdr *header, int size)
{
	return (struct attributes){ nlmsg_attrdata(header, size),
				    nlmsg_attrlen(header, size) };
}

static const struct nlattr *find(struct attributes in, int type)
{
	return nla_find(in.first, in.length, type);
}

static struct attributes get_nest(struct attributes in, int type)
{
	const struct nlattr *nest = find(in, type);

	if (!nest)
		return (struct attributes){};
	return (struct attributes){ nla_data(nest), nla_len(nest) };
}

static u8 get_u8(struct attributes in, int type)
{
	const struct nlattr *attr = find(in, type);

	return attr && nla_len(attr) == sizeof(u8) ? nla_get_u8(attr) : 0;
}

static u32 get_u32(struct attributes in, int type)
{
	const struct nlattr *attr = find(in, type);

	return attr && nla_len(attr) == sizeof(u32) ? nla_get_u32(attr) : 0;
}

static u64 get_u64(struct attributes in, int type)
{
	const struct nlattr *attr = find(in, type);

	return attr && nla_len(attr) == sizeof(u64) ? nla_get_u64(attr) : 0;
}

static void get_string(struct attributes in, int type, char *string,
		       size_t size)
{
	const struct nlattr *attr = find(in, type);

	*string = '\0';
	if (attr)
		nla_strlcpy(string, attr, size);
}

#define GET_ACCOUNT(number, attr, member, ...) .member = get_u64(in, number),

static struct pmemu_accounts read_accounts(struct attributes in)
{
	return (struct pmemu_accounts)
	{
		PMEMU_ACCOUNTS(GET_ACCOUNT)
	};
}

static struct pmemu_calibration read_calibration(struct attributes in)
{
	return (struct pmemu_calibration){
		.dram_latency_ps = get_u32(in,
					   PMEMU_CALIBRATION_A_DRAM_LATENCY_PS),
		.stall_per_miss_ps =
			get_u32(in, PMEMU_CALIBRATION_A_STALL_PER_MISS_PS),
		.interrupt_cost_ns =
			get_u32(in, PMEMU_CALIBRATION_A_INTERRUPT_COST_NS),

		.parallelism_pct = get_u32(in,
					   PMEMU_CALIBRATION_A_PARALLELISM_PCT),
	};
}

#define GET_LATENCY(type, member) device->member = get_u32(in, type)
#define GET_BANDWIDTH GET_LATENCY
#define GET_NODE(type, member)              \
	device->member = get_u32(in, type); \
	device->has_##member = find(in, type)
#define GET_FLAG(type, member) device->member = find(in, type)
#define GET_STRING(type, member) \
	get_string(in, type, device->member, sizeof(device->member))
#define GET(number, attr, member, kind, ...) GET_##kind(number, member);

static void read_device(struct attributes in, struct pmemu_device *device)
{
	PMEMU_DEVICE_FIELDS(GET)
}

static void read_tuning(struct attributes in, struct pmemu_tuning *tuning)
{
	struct attributes calibration = get_nest(in,
						 PMEMU_TARGET_A_CALIBRATION);

	read_device(get_nest(in, PMEMU_TARGET_A_DEVICE), &tuning->device);
	tuning->calibration = read_calibration(calibration);
	tuning->e_core_calibration = read_calibration(
		get_nest(in, PMEMU_TARGET_A_E_CORE_CALIBRATION));
	tuning->best_effort = find(in, PMEMU_TARGET_A_BEST_EFFORT);
	tuning->device.optional = get_u32(in, PMEMU_TARGET_A_OPTIONAL);
	tuning->broken_signals = get_u32(in, PMEMU_TARGET_A_BROKEN_SIGNALS);
	tuning->prefetch_gain_pct = get_u32(in,
					    PMEMU_TARGET_A_PREFETCH_GAIN_PCT);
	get_string(calibration, PMEMU_CALIBRATION_A_SOURCE,
		   tuning->calibration_source,
		   sizeof(tuning->calibration_source));
	tuning->epoch_max_ns = get_u32(in, PMEMU_TARGET_A_EPOCH_MAX_NS);
}

void pmemu_read_machine(struct nlmsghdr *header, struct pmemu_machine *machine)
{
	struct attributes in = after_header(header, GENL_HDRLEN);

	*machine = (struct pmemu_machine){
		.settings.backend = get_u32(in, PMEMU_MACHINE_A_BACKEND),
		.settings.epoch_min_ns = get_u32(in,
						 PMEMU_MACHINE_A_EPOCH_MIN_NS),
		.settings.epoch_max_ns = get_u32(in,
						 PMEMU_MACHINE_A_EPOCH_MAX_NS),
		.settings.group = get_u32(in, PMEMU_MACHINE_A_GROUP),
		.settings.members_kernel_time =
			get_u8(in, PMEMU_MACHINE_A_MEMBERS_KERNEL_TIME),
		.hooked = find(in, PMEMU_MACHINE_A_HOOKED),
		.caller_is_admin = find(in, PMEMU_MACHINE_A_CALLER_IS_ADMIN),
		.caller_is_member = find(in, PMEMU_MACHINE_A_CALLER_IS_MEMBER),
	};
	get_string(in, PMEMU_MACHINE_A_VERSION, machine->version,
		   sizeof(machine->version));
	get_string(in, PMEMU_MACHINE_A_CPU_NAME, machine->cpu_name,
		   sizeof(machine->cpu_name));
	get_string(in, PMEMU_MACHINE_A_OBSTACLE, machine->obstacle,
		   sizeof(machine->obstacle));
	get_string(in, PMEMU_MACHINE_A_E_CORES, machine->e_cores,
		   sizeof(machine->e_cores));
	get_string(in, PMEMU_MACHINE_A_LOW_POWER_CORES,
		   machine->low_power_cores, sizeof(machine->low_power_cores));
}

void pmemu_read_target(struct nlmsghdr *header, struct pmemu_target *target)
{
	struct attributes in = after_header(header, GENL_HDRLEN);

	*target = (struct pmemu_target){
		.selector.id = get_u32(in, PMEMU_TARGET_A_ID),
		.selector.pid = get_u32(in, PMEMU_TARGET_A_PID),
		.model = get_u32(in, PMEMU_TARGET_A_MODEL),
		.no_inject = find(in, PMEMU_TARGET_A_NO_INJECT),
		.hold = find(in, PMEMU_TARGET_A_HOLD),
		.paused = find(in, PMEMU_TARGET_A_PAUSED),
		.trial = find(in, PMEMU_TARGET_A_TRIAL),
		.signals = get_u32(in, PMEMU_TARGET_A_SIGNALS),
		.notes = get_u32(in, PMEMU_TARGET_A_NOTES),
		.left_out = get_u32(in, PMEMU_TARGET_A_LEFT_OUT),
		.touches = get_u32(in, PMEMU_TARGET_A_TOUCHES),
		.epochs.min_ns = get_u32(in, PMEMU_TARGET_A_EPOCH_SHORTEST_NS),
		.epochs.max_ns = get_u32(in, PMEMU_TARGET_A_EPOCH_LONGEST_NS),
		.state = get_u32(in, PMEMU_TARGET_A_STATE),
		.uid = get_u32(in, PMEMU_TARGET_A_UID),
		.by_admin = find(in, PMEMU_TARGET_A_BY_ADMIN),
		.backend = get_u32(in, PMEMU_TARGET_A_BACKEND),
		.threads = get_u32(in, PMEMU_TARGET_A_THREADS),
		.threads_seen = get_u32(in, PMEMU_TARGET_A_THREADS_SEEN),
		.accounts =
			read_accounts(get_nest(in, PMEMU_TARGET_A_ACCOUNTS)),
	};
	read_tuning(in, &target->tuning);
	nla_memcpy(target->counts, find(in, PMEMU_TARGET_A_COUNTS),
		   sizeof(target->counts));
	get_string(in, PMEMU_TARGET_A_CGROUP, target->selector.cgroup,
		   sizeof(target->selector.cgroup));
	get_string(in, PMEMU_TARGET_A_LABEL, target->label,
		   sizeof(target->label));
	get_string(in, PMEMU_TARGET_A_COMM, target->comm, sizeof(target->comm));
	get_string(in, PMEMU_TARGET_A_DEGRADED, target->degraded,
		   sizeof(target->degraded));
}

void pmemu_read_thread(struct nlmsghdr *header, struct pmemu_thread *thread)
{
	struct attributes in = after_header(header, GENL_HDRLEN);

	*thread = (struct pmemu_thread){
		.tid = get_u32(in, PMEMU_THREAD_A_TID),
		.pid = get_u32(in, PMEMU_THREAD_A_PID),
		.paused = find(in, PMEMU_THREAD_A_PAUSED),
		.accounts =
			read_accounts(get_nest(in, PMEMU_THREAD_A_ACCOUNTS)),
	};
	get_string(in, PMEMU_THREAD_A_COMM, thread->comm, sizeof(thread->comm));
}

int pmemu_read_verdict(struct nlmsghdr *header, struct pmemu_error *err)
{
	/* The client asks for capped acks, which do not echo the request. */
	int size = header->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) :
						       sizeof(int);
	int status;

	if (nlmsg_datalen(header) < size)
		return pmemu_fail(err, EPROTO,
				  "the kernel's reply is cut short");
	memcpy(&status, nlmsg_data(header), sizeof(status));
	if (status >= 0)
		return 0;
	err->code = -status;
	get_string(after_header(header, size), NLMSGERR_ATTR_MSG, err->message,
		   sizeof(err->message));
	return -1;
}
