// SPDX-License-Identifier: GPL-2.0
#include "arch/check.h"
#include "arch/curves.h"
#include "kmod/netlink/attr.h"
#include "kmod/netlink/setup.h"
#include "kmod/target/locality.h"
#include "kmod/target/settings.h"

#define POLICY_LATENCY          \
	{                       \
		.type = NLA_U32 \
	}
#define POLICY_BANDWIDTH POLICY_LATENCY
#define POLICY_SIZE POLICY_LATENCY
#define POLICY_FRACTION POLICY_LATENCY
#define POLICY_NODE POLICY_LATENCY
#define POLICY_FLAG              \
	{                        \
		.type = NLA_FLAG \
	}
#define POLICY_STRING PMEMU_STRING_POLICY(PMEMU_NAME_MAX)
#define POLICY_CURVES              \
	{                          \
		.type = NLA_BINARY \
	}
#define POLICY_PATH PMEMU_STRING_POLICY(PMEMU_SLOW_PATH_MAX)
#define POLICY_NODES            \
	{                       \
		.type = NLA_U64 \
	}
#define FIELD_POLICY(number, attr, member, kind, ...) [number] = POLICY_##kind,

const struct nla_policy pmemu_device_policy[PMEMU_DEVICE_A_MAX + 1] = {
	PMEMU_DEVICE_FIELDS(FIELD_POLICY)
};

const struct nla_policy pmemu_calibration_policy[PMEMU_CALIBRATION_A_MAX +
						 1] = {
	[PMEMU_CALIBRATION_A_DRAM_LATENCY_PS] = { .type = NLA_U32 },
	[PMEMU_CALIBRATION_A_STALL_PER_MISS_PS] = { .type = NLA_U32 },
	[PMEMU_CALIBRATION_A_INTERRUPT_COST_NS] =
		NLA_POLICY_MAX(NLA_U32, PMEMU_INTERRUPT_COST_MAX_NS),
	[PMEMU_CALIBRATION_A_SOURCE] = PMEMU_STRING_POLICY(PMEMU_LABEL_MAX),
	[PMEMU_CALIBRATION_A_PARALLELISM_PCT] =
		NLA_POLICY_MAX(NLA_U32, PMEMU_PARALLELISM_MAX_PCT),
	[PMEMU_CALIBRATION_A_STREAM_DEPTH_PCT] =
		NLA_POLICY_MAX(NLA_U32, PMEMU_STREAM_DEPTH_MAX_PCT),
	[PMEMU_CALIBRATION_A_LATE_GAIN_PCT] =
		NLA_POLICY_MAX(NLA_U32, PMEMU_LATE_GAIN_MAX_PCT),
	[PMEMU_CALIBRATION_A_LATE_SLACK_NS] =
		NLA_POLICY_MAX(NLA_U32, PMEMU_LATE_SLACK_MAX_NS),
};

static u32 figure(const struct nlattr *nest, int type)
{
	return pmemu_attr_u32(nla_find_nested(nest, type), 0);
}

static void read_curves(const struct nlattr *attr, struct pmemu_curves *curves,
			struct pmemu_refusal *why)
{
	curves->count = nla_memcpy(curves->curve, attr, sizeof(curves->curve)) /
			sizeof(curves->curve[0]);
	if (nla_len(attr) != pmemu_curves_size(curves) ||
	    !pmemu_curves_are_valid(curves))
		pmemu_refuse(why, PMEMU_REASON_BAD_CURVES);
}

#define GET_LATENCY(member, attr) device->member = nla_get_u32(attr)
#define GET_BANDWIDTH GET_LATENCY
#define GET_SIZE GET_LATENCY
#define GET_NODE(member, attr) \
	(device->has_##member = true, GET_LATENCY(member, attr))
#define GET_FRACTION GET_NODE
#define GET_FLAG(member, attr) device->member = true
#define GET_STRING(member, attr) \
	pmemu_attr_string(device->member, sizeof(device->member), attr)
#define GET_PATH GET_STRING
#define GET_NODES(member, attr) device->member = nla_get_u64(attr)
#define GET_CURVES(member, attr) read_curves(attr, &device->member, why)
#define GET_FIELD(number, name, member, kind, ...) \
	attr = nla_find_nested(nest, number);      \
	if (attr)                                  \
		GET_##kind(member, attr);

static void read_device(const struct nlattr *nest, struct pmemu_device *device,
			struct pmemu_refusal *why)
{
	const struct nlattr *attr;

	memset(device, 0, sizeof(*device));
	if (!nest)
		return;
	PMEMU_DEVICE_FIELDS(GET_FIELD)
}

static void read_tiers(struct pmemu_request *request, struct pmemu_setup *setup)
{
	struct nlattr *const *attrs = request->attrs;
	const struct nlattr *first = attrs[PMEMU_TARGET_A_DEVICE];
	const struct nlattr *second = attrs[PMEMU_TARGET_A_SECOND_DEVICE];
	struct pmemu_device *device = &setup->device;

	if (first) {
		read_device(first, device, &request->why);
		device->optional =
			pmemu_attr_u32(attrs[PMEMU_TARGET_A_OPTIONAL], 0);
		pmemu_budget_revise(&setup->budget, device);
	}
	if (first || second)
		read_device(second, &setup->second, &request->why);
	if (second && !*device->second_tier)
		strscpy(device->second_tier, "unnamed",
			sizeof(device->second_tier));
}

static int read_routes(const struct nlattr *attr, struct pmemu_setup *setup,
		       struct pmemu_refusal *why)
{
	const struct pmemu_route *route = nla_data(attr);
	size_t left = nla_len(attr) / sizeof(*route);
	unsigned int nr = pmemu_nr_nodes();

	if (nla_len(attr) % sizeof(*route))
		return pmemu_refuse(why, PMEMU_REASON_ROUTES_CUT);
	pmemu_locality_init_paths(setup->paths);
	for (; left; left--, route++) {
		struct pmemu_path *path;

		if (route->cpu_node >= nr || route->memory_node >= nr ||
		    abs((s64)route->offset_ps) >
			    PMEMU_LATENCY_MAX_NS * PS_PER_NS ||
		    route->signals & ~PMEMU_FAR_SIGNALS)
			return pmemu_refuse(why, PMEMU_REASON_ROUTE_RANGE);
		path = &setup->paths[route->cpu_node * nr + route->memory_node];
		path->offset_ps = route->offset_ps;
		path->signals = route->signals;
		path->measured = true;
	}
	setup->has_routes = true;
	return 0;
}

static struct pmemu_calibration read_calibration(const struct nlattr *nest)
{
	return (struct pmemu_calibration){
		.dram_latency_ps = figure(nest,
					  PMEMU_CALIBRATION_A_DRAM_LATENCY_PS),
		.stall_per_miss_ps =
			figure(nest, PMEMU_CALIBRATION_A_STALL_PER_MISS_PS),
		.interrupt_cost_ns =
			figure(nest, PMEMU_CALIBRATION_A_INTERRUPT_COST_NS),
		.parallelism_pct = figure(nest,
					  PMEMU_CALIBRATION_A_PARALLELISM_PCT),
		.constants.stream_depth_pct =
			figure(nest, PMEMU_CALIBRATION_A_STREAM_DEPTH_PCT),
		.constants.late_gain_pct =
			figure(nest, PMEMU_CALIBRATION_A_LATE_GAIN_PCT),
		.constants.late_slack_ns =
			figure(nest, PMEMU_CALIBRATION_A_LATE_SLACK_NS),
	};
}

static void read_calibrations(struct nlattr *const *attrs,
			      struct pmemu_setup *setup)
{
	const struct nlattr *e_core = attrs[PMEMU_TARGET_A_E_CORE_CALIBRATION];
	const struct nlattr *nest = attrs[PMEMU_TARGET_A_CALIBRATION];
	struct pmemu_calibration *calibration = setup->calibration;

	if (nest) {
		calibration[PMEMU_CORE_MAIN] = read_calibration(nest);
		calibration[PMEMU_CORE_EFFICIENT] =
			calibration[PMEMU_CORE_MAIN];
		setup->has_e_core_calibration = false;
		pmemu_attr_string(setup->source, sizeof(setup->source),
				  nla_find_nested(nest,
						  PMEMU_CALIBRATION_A_SOURCE));
	}
	if (e_core) {
		calibration[PMEMU_CORE_EFFICIENT] = read_calibration(e_core);
		setup->has_e_core_calibration = true;
	}
}

static void check_scope(const struct pmemu_device *device,
			struct pmemu_request *request)
{
	if (device->kernel_time && !request->caller.admin &&
	    !pmemu_settings.members_kernel_time)
		pmemu_refuse(&request->why, PMEMU_REASON_KERNEL_TIME_FORBIDDEN);
	if (device->has_slow_node)
		pmemu_locality_check_slow_node(device->slow_node,
					       &request->why);
	pmemu_locality_check_slow_nodes(device->slow_nodes, &request->why);
}

static void check_tier(const struct pmemu_setup *setup,
		       const struct pmemu_device *device,
		       struct pmemu_request *request)
{
	int type;

	pmemu_check_figures(device, &request->why);
	check_scope(device, request);
	for (type = 0; type < PMEMU_NR_CORE_TYPES; type++)
		pmemu_check_calibration(&setup->calibration[type], device,
					&request->why);
}

static int read_over(struct pmemu_request *request, struct pmemu_setup *setup)
{
	struct nlattr *const *attrs = request->attrs;

	read_tiers(request, setup);
	read_calibrations(attrs, setup);
	setup->epoch_max_ns = pmemu_attr_u32(attrs[PMEMU_TARGET_A_EPOCH_MAX_NS],
					     setup->epoch_max_ns);
	setup->best_effort = nla_get_flag(attrs[PMEMU_TARGET_A_BEST_EFFORT]);
	setup->broken_signals = pmemu_attr_u32(
		attrs[PMEMU_TARGET_A_BROKEN_SIGNALS], setup->broken_signals);
	setup->prefetch_gain_pct =
		pmemu_attr_u32(attrs[PMEMU_TARGET_A_PREFETCH_GAIN_PCT],
			       setup->prefetch_gain_pct);

	check_tier(setup, &setup->device, request);
	if (pmemu_setup_nr_tiers(setup) > 1) {
		pmemu_check_tiers(&setup->device, &setup->second,
				  &request->why);
		check_tier(setup, &setup->second, request);
	}
	if (attrs[PMEMU_TARGET_A_ROUTES])
		read_routes(attrs[PMEMU_TARGET_A_ROUTES], setup, &request->why);
	return pmemu_refusal_errno(&request->why);
}

struct pmemu_setup *pmemu_setup_read(struct pmemu_request *request,
				     const struct pmemu_setup *old)
{
	size_t size = struct_size(old, paths, pmemu_setup_nr_paths());
	struct pmemu_setup *setup = old ? kmemdup(old, size, GFP_KERNEL) :
					  kzalloc(size, GFP_KERNEL);
	int err;

	if (!setup)
		return ERR_PTR(
			pmemu_refuse(&request->why, PMEMU_REASON_NO_MEMORY));
	if (old)
		setup->device = pmemu_setup_device(old);
	else
		pmemu_locality_init_paths(setup->paths);
	err = read_over(request, setup);
	if (!err)
		return setup;
	kfree(setup);
	return ERR_PTR(err);
}
