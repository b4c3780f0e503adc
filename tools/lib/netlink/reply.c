// SPDX-License-Identifier: GPL-2.0
/* libpmemu has this file inside, so it calls nothing of libnl's. */
#include "tools/lib/netlink/message.h"

#include <linux/genetlink.h>
#include <string.h>
#include <sys/param.h>

/* An attribute's payload, or a run of attributes. NULL if it is absent. */
struct payload {
	const char *bytes;
	int length;
};

static struct payload after_header(struct nlmsghdr *header, int size)
{
	return (struct payload){ (char *)header + NLMSG_SPACE(size),
				 (int)header->nlmsg_len -
					 (int)NLMSG_SPACE(size) };
}

static struct payload find(struct payload in, int type)
{
	while (in.length >= NLA_HDRLEN) {
		const struct nlattr *attr = (const void *)in.bytes;

		if (attr->nla_len < NLA_HDRLEN || attr->nla_len > in.length)
			break;
		if ((attr->nla_type & NLA_TYPE_MASK) == type)
			return (struct payload){ in.bytes + NLA_HDRLEN,
						 attr->nla_len - NLA_HDRLEN };
		in.bytes += NLA_ALIGN(attr->nla_len);
		in.length -= NLA_ALIGN(attr->nla_len);
	}
	return (struct payload){};
}

static bool get_flag(struct payload in, int type)
{
	return find(in, type).bytes;
}

/* As many bytes as there are and fit, and zeros after them. */
static void get_bytes(struct payload in, int type, void *to, int size)
{
	struct payload value = find(in, type);

	memset(to, 0, size);
	if (value.bytes)
		memcpy(to, value.bytes, MIN(value.length, size));
}

#define DEFINE_GET(number_type)                                           \
	static number_type get_##number_type(struct payload in, int type) \
	{                                                                 \
		number_type value = 0;                                    \
                                                                          \
		if (find(in, type).length == sizeof(value))               \
			get_bytes(in, type, &value, sizeof(value));       \
		return value;                                             \
	}

DEFINE_GET(u8)
DEFINE_GET(u16)
DEFINE_GET(u32)
DEFINE_GET(u64)

static void get_string(struct payload in, int type, char *string, int size)
{
	get_bytes(in, type, string, size);
	string[size - 1] = '\0';
}

#define GET_ACCOUNT(number, attr, member, ...) .member = get_u64(in, number),

static struct pmemu_accounts_info read_accounts(struct payload in)
{
	return (struct pmemu_accounts_info)
	{
		PMEMU_ACCOUNTS(GET_ACCOUNT)
	};
}

static struct pmemu_calibration read_calibration(struct payload in)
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
		.constants.stream_depth_pct =
			get_u32(in, PMEMU_CALIBRATION_A_STREAM_DEPTH_PCT),
		.constants.late_gain_pct =
			get_u32(in, PMEMU_CALIBRATION_A_LATE_GAIN_PCT),
		.constants.late_slack_ns =
			get_u32(in, PMEMU_CALIBRATION_A_LATE_SLACK_NS),
	};
}

static void get_curves(struct payload in, int type, struct pmemu_curves *curves)
{
	get_bytes(in, type, curves->curve, sizeof(curves->curve));
	curves->count = MIN(find(in, type).length / sizeof(curves->curve[0]),
			    PMEMU_CURVES_MAX);
}

#define GET_LATENCY(type, member) device->member = get_u32(in, type)
#define GET_BANDWIDTH GET_LATENCY
#define GET_SIZE GET_LATENCY
#define GET_NODE(type, member)              \
	device->member = get_u32(in, type); \
	device->has_##member = get_flag(in, type)
#define GET_FRACTION GET_NODE
#define GET_FLAG(type, member) device->member = get_flag(in, type)
#define GET_STRING(type, member) \
	get_string(in, type, device->member, sizeof(device->member))
#define GET_PATH GET_STRING
#define GET_NODES(type, member) device->member = get_u64(in, type)
#define GET_CURVES(type, member) get_curves(in, type, &device->member)
#define GET(number, attr, member, kind, ...) GET_##kind(number, member);

static void read_device(struct payload in, struct pmemu_device *device)
{
	PMEMU_DEVICE_FIELDS(GET)
}

static void read_tuning(struct payload in, struct pmemu_tuning *tuning)
{
	struct payload calibration = find(in, PMEMU_TARGET_A_CALIBRATION);

	read_device(find(in, PMEMU_TARGET_A_DEVICE), &tuning->device);
	read_device(find(in, PMEMU_TARGET_A_SECOND_DEVICE), &tuning->second);
	tuning->calibration = read_calibration(calibration);
	tuning->e_core_calibration =
		read_calibration(find(in, PMEMU_TARGET_A_E_CORE_CALIBRATION));
	tuning->best_effort = get_flag(in, PMEMU_TARGET_A_BEST_EFFORT);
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
	struct payload in = after_header(header, GENL_HDRLEN);

	*machine = (struct pmemu_machine){
		.settings.backend = get_u32(in, PMEMU_MACHINE_A_BACKEND),
		.settings.epoch_min_ns = get_u32(in,
						 PMEMU_MACHINE_A_EPOCH_MIN_NS),
		.settings.epoch_max_ns = get_u32(in,
						 PMEMU_MACHINE_A_EPOCH_MAX_NS),
		.settings.group = get_u32(in, PMEMU_MACHINE_A_GROUP),
		.settings.members_kernel_time =
			get_u8(in, PMEMU_MACHINE_A_MEMBERS_KERNEL_TIME),
		.hooked = get_flag(in, PMEMU_MACHINE_A_HOOKED),
		.caller_is_admin = get_flag(in,
					    PMEMU_MACHINE_A_CALLER_IS_ADMIN),
		.caller_is_member = get_flag(in,
					     PMEMU_MACHINE_A_CALLER_IS_MEMBER),
	};
	get_string(in, PMEMU_MACHINE_A_VERSION, machine->version,
		   sizeof(machine->version));
	get_string(in, PMEMU_MACHINE_A_CPU_NAME, machine->cpu_name,
		   sizeof(machine->cpu_name));
	get_string(in, PMEMU_MACHINE_A_OBSTACLE, machine->obstacle,
		   sizeof(machine->obstacle));
	machine->obstacle_reason = get_u32(in, PMEMU_MACHINE_A_OBSTACLE_REASON);
	get_string(in, PMEMU_MACHINE_A_E_CORES, machine->e_cores,
		   sizeof(machine->e_cores));
	get_string(in, PMEMU_MACHINE_A_LOW_POWER_CORES,
		   machine->low_power_cores, sizeof(machine->low_power_cores));
}

void pmemu_read_target(struct nlmsghdr *header,
		       struct pmemu_target_info *target)
{
	struct payload in = after_header(header, GENL_HDRLEN);

	*target = (struct pmemu_target_info){
		.selector.id = get_u32(in, PMEMU_TARGET_A_ID),
		.selector.pid = get_u32(in, PMEMU_TARGET_A_PID),
		.model = get_u32(in, PMEMU_TARGET_A_MODEL),
		.no_inject = get_flag(in, PMEMU_TARGET_A_NO_INJECT),
		.hold = get_flag(in, PMEMU_TARGET_A_HOLD),
		.paused = get_flag(in, PMEMU_TARGET_A_PAUSED),
		.trial = get_flag(in, PMEMU_TARGET_A_TRIAL),
		.signals = get_u32(in, PMEMU_TARGET_A_SIGNALS),
		.notes = get_u32(in, PMEMU_TARGET_A_NOTES),
		.left_out = get_u32(in, PMEMU_TARGET_A_LEFT_OUT),
		.touches = get_u32(in, PMEMU_TARGET_A_TOUCHES),
		.epochs.min_ns = get_u32(in, PMEMU_TARGET_A_EPOCH_SHORTEST_NS),
		.epochs.max_ns = get_u32(in, PMEMU_TARGET_A_EPOCH_LONGEST_NS),
		.state = get_u32(in, PMEMU_TARGET_A_STATE),
		.uid = get_u32(in, PMEMU_TARGET_A_UID),
		.by_admin = get_flag(in, PMEMU_TARGET_A_BY_ADMIN),
		.backend = get_u32(in, PMEMU_TARGET_A_BACKEND),
		.threads = get_u32(in, PMEMU_TARGET_A_THREADS),
		.threads_seen = get_u32(in, PMEMU_TARGET_A_THREADS_SEEN),
		.accounts = read_accounts(find(in, PMEMU_TARGET_A_ACCOUNTS)),
		.origin = get_u32(in, PMEMU_TARGET_A_ORIGIN),
		.cycles = get_u64(in, PMEMU_TARGET_A_CYCLES),
		.profile = get_flag(in, PMEMU_TARGET_A_PROFILE),
		.is_sampled = get_flag(in, PMEMU_TARGET_A_SAMPLES),
		.samples = get_u64(in, PMEMU_TARGET_A_SAMPLES),
		.slow_samples = get_u64(in, PMEMU_TARGET_A_SLOW_SAMPLES),
		.sampling_error_ns = get_u64(in,
					     PMEMU_TARGET_A_SAMPLING_ERROR_NS),
		.second_delay_ns = get_u64(in, PMEMU_TARGET_A_SECOND_DELAY_NS),
	};
	read_tuning(in, &target->tuning);
	get_bytes(in, PMEMU_TARGET_A_COUNTS, target->counts,
		  sizeof(target->counts));
	get_string(in, PMEMU_TARGET_A_CGROUP, target->selector.cgroup,
		   sizeof(target->selector.cgroup));
	get_string(in, PMEMU_TARGET_A_LABEL, target->label,
		   sizeof(target->label));
	get_string(in, PMEMU_TARGET_A_COMM, target->comm, sizeof(target->comm));
	get_string(in, PMEMU_TARGET_A_DEGRADED, target->degraded,
		   sizeof(target->degraded));
}

void pmemu_read_thread(struct nlmsghdr *header,
		       struct pmemu_thread_info *thread)
{
	struct payload in = after_header(header, GENL_HDRLEN);

	*thread = (struct pmemu_thread_info){
		.tid = get_u32(in, PMEMU_THREAD_A_TID),
		.pid = get_u32(in, PMEMU_THREAD_A_PID),
		.paused = get_flag(in, PMEMU_THREAD_A_PAUSED),
		.accounts = read_accounts(find(in, PMEMU_THREAD_A_ACCOUNTS)),
	};
	get_string(in, PMEMU_THREAD_A_COMM, thread->comm, sizeof(thread->comm));
}

static char *copy_string(struct payload in, int type)
{
	struct payload value = find(in, type);

	return strndup(value.bytes ?: "", value.length);
}

bool pmemu_read_site(struct nlmsghdr *header, struct pmemu_site_info *site)
{
	struct payload in = after_header(header, GENL_HDRLEN);

	*site = (struct pmemu_site_info){
		.code = copy_string(in, PMEMU_SITE_A_CODE),
		.data = copy_string(in, PMEMU_SITE_A_DATA),
		.offset = get_u64(in, PMEMU_SITE_A_OFFSET),
		.delay_ns = get_u64(in, PMEMU_SITE_A_DELAY_NS),
		.nr_samples = get_u32(in, PMEMU_SITE_A_SAMPLES),
	};
	return site->code && site->data;
}

int pmemu_read_family(struct nlmsghdr *header)
{
	return get_u16(after_header(header, GENL_HDRLEN), CTRL_ATTR_FAMILY_ID);
}

int pmemu_read_verdict(struct nlmsghdr *header, struct pmemu_error *err)
{
	/* The client asks for capped acks, which do not echo the request. */
	int size = header->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) :
						       sizeof(int);
	int status;

	if (header->nlmsg_len < (u32)NLMSG_LENGTH(size))
		return pmemu_fail(err, EPROTO,
				  "the kernel's reply is cut short");
	memcpy(&status, NLMSG_DATA(header), sizeof(status));
	if (status >= 0)
		return 0;
	err->code = -status;
	get_string(after_header(header, size), NLMSGERR_ATTR_MSG, err->message,
		   sizeof(err->message));
	return -1;
}
