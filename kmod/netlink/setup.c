// SPDX-License-Identifier: GPL-2.0
#include "kmod/delay/setup.h"
#include "kmod/netlink/attr.h"
#include "kmod/netlink/refuse.h"
#include "kmod/target/settings.h"

const struct nla_policy pmemu_device_policy[PMEMU_DEVICE_A_MAX + 1] = {
	[PMEMU_DEVICE_A_READ_LATENCY_NS] = { .type = NLA_U32 },
	[PMEMU_DEVICE_A_WRITE_LATENCY_NS] = { .type = NLA_U32 },
	[PMEMU_DEVICE_A_READ_KBPS] = { .type = NLA_U32 },
	[PMEMU_DEVICE_A_WRITE_KBPS] = { .type = NLA_U32 },
	[PMEMU_DEVICE_A_FLUSH_LATENCY_NS] = { .type = NLA_U32 },
	[PMEMU_DEVICE_A_SLOW_NODE] = { .type = NLA_U32 },
	[PMEMU_DEVICE_A_KERNEL_TIME] = { .type = NLA_FLAG },
	[PMEMU_DEVICE_A_SHARE] = PMEMU_STRING_POLICY(PMEMU_NAME_MAX),
	[PMEMU_DEVICE_A_NAME] = PMEMU_STRING_POLICY(PMEMU_NAME_MAX),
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
};

struct pmemu_device pmemu_setup_device(const struct pmemu_setup *setup)
{
	struct pmemu_device device = setup->device;

	if (setup->link) {
		device.read_kbps = READ_ONCE(setup->link->read.kbps);
		device.write_kbps = READ_ONCE(setup->link->write.kbps);
	}
	return device;
}

bool pmemu_setup_has_device(const struct pmemu_setup *setup,
			    const struct pmemu_device *device)
{
	const struct pmemu_device a = pmemu_setup_device(setup), b = *device;

	return a.read_latency_ns == b.read_latency_ns &&
	       a.write_latency_ns == b.write_latency_ns &&
	       a.flush_latency_ns == b.flush_latency_ns &&
	       a.read_kbps == b.read_kbps && a.write_kbps == b.write_kbps &&
	       a.has_slow_node == b.has_slow_node &&
	       a.slow_node == b.slow_node && a.kernel_time == b.kernel_time &&
	       !strcmp(a.share, b.share);
}

bool pmemu_setup_retunes(const struct pmemu_setup *old,
			 const struct pmemu_setup *next)
{
	return old->epoch_max_ns != next->epoch_max_ns ||
	       memcmp(old->calibration, next->calibration,
		      sizeof(old->calibration));
}

u32 *pmemu_setup_watched(struct pmemu_setup *setup, int figure)
{
	switch (figure) {
	case PMEMU_DEVICE_A_WRITE_LATENCY_NS:
		return &setup->watched.write_latency_ns;
	case PMEMU_DEVICE_A_READ_KBPS:
		return &setup->watched.read_kbps;
	case PMEMU_DEVICE_A_WRITE_KBPS:
		return &setup->watched.write_kbps;
	default:
		return NULL;
	}
}

static u32 figure(const struct nlattr *nest, int type)
{
	return pmemu_attr_u32(nla_find_nested(nest, type), 0);
}

static void read_device(const struct nlattr *nest, u32 optional,
			struct pmemu_setup *setup)
{
	struct pmemu_device *device = &setup->device;
	int type;

	*device = (struct pmemu_device){
		.read_latency_ns = figure(nest, PMEMU_DEVICE_A_READ_LATENCY_NS),
		.write_latency_ns = figure(nest,
					   PMEMU_DEVICE_A_WRITE_LATENCY_NS),
		.flush_latency_ns = figure(nest,
					   PMEMU_DEVICE_A_FLUSH_LATENCY_NS),
		.read_kbps = figure(nest, PMEMU_DEVICE_A_READ_KBPS),
		.write_kbps = figure(nest, PMEMU_DEVICE_A_WRITE_KBPS),
		.slow_node = figure(nest, PMEMU_DEVICE_A_SLOW_NODE),
		.has_slow_node = nla_find_nested(nest,
						 PMEMU_DEVICE_A_SLOW_NODE),
		.kernel_time = nla_find_nested(nest,
					       PMEMU_DEVICE_A_KERNEL_TIME),
		.optional = optional,
	};
	pmemu_attr_string(device->share, sizeof(device->share),
			  nla_find_nested(nest, PMEMU_DEVICE_A_SHARE));
	pmemu_attr_string(device->name, sizeof(device->name),
			  nla_find_nested(nest, PMEMU_DEVICE_A_NAME));

	/* A figure stays left out until it is given again, or is optional no more. */
	for (type = 0; type <= PMEMU_DEVICE_A_MAX; type++) {
		u32 *watched = pmemu_setup_watched(setup, type);

		if (watched && (figure(nest, type) ||
				(*watched && !(optional & BIT(type))))) {
			setup->left_out &= ~BIT(type);
			*watched = 0;
		}
	}
}

static int read_routes(const struct nlattr *attr, struct pmemu_setup *setup,
		       struct netlink_ext_ack *extack)
{
	const struct pmemu_route *route = nla_data(attr);
	size_t left = nla_len(attr) / sizeof(*route);
	unsigned int nr = pmemu_locality_nr_nodes();

	if (nla_len(attr) % sizeof(*route))
		return pmemu_refuse(
			extack, -EINVAL,
			"the routes end in a part of one; send an array of struct pmemu_route");
	pmemu_locality_init_paths(setup->paths);
	for (; left; left--, route++) {
		struct pmemu_path *path;

		if (route->cpu_node >= nr || route->memory_node >= nr ||
		    abs((s64)route->offset_ps) >
			    PMEMU_LATENCY_MAX_NS * PS_PER_NS ||
		    route->signals & ~PMEMU_FAR_SIGNALS)
			return pmemu_refuse(
				extack, -EINVAL,
				"a route is out of range; give nodes of this machine, an offset within 100us, and only the signals of far fills");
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

static bool is_latency_ps(u32 ps)
{
	return ps >= PS_PER_NS && ps <= PMEMU_LATENCY_MAX_NS * PS_PER_NS;
}

static int check_calibration(const struct pmemu_calibration *calibration,
			     const struct pmemu_device *device,
			     struct netlink_ext_ack *extack)
{
	if (!is_latency_ps(calibration->dram_latency_ps) ||
	    !is_latency_ps(calibration->stall_per_miss_ps))
		return pmemu_refuse(
			extack, -EINVAL,
			"the calibration is missing or out of range; give a DRAM latency and a stall per miss, each from 1ns to 100us");
	if (calibration->stall_per_miss_ps > calibration->dram_latency_ps)
		return pmemu_refuse(
			extack, -ERANGE,
			"the stall per miss is above the DRAM latency, of which it is a part; calibrate again, or give figures that fit");
	if (device->read_latency_ns &&
	    device->read_latency_ns * PS_PER_NS < calibration->dram_latency_ps)
		return pmemu_refuse(
			extack, -ERANGE,
			"the latency is below this machine's DRAM latency, and memory cannot be made faster; give the total latency, not an addition");
	return 0;
}

static bool is_bandwidth(u32 kbps)
{
	return !kbps || (kbps >= PMEMU_BANDWIDTH_MIN_KBPS &&
			 kbps <= PMEMU_BANDWIDTH_MAX_KBPS);
}

static int check_device(const struct pmemu_device *device,
			const struct pmemu_caller *caller,
			struct netlink_ext_ack *extack)
{
	u32 longest_ns = max3(device->read_latency_ns, device->write_latency_ns,
			      device->flush_latency_ns);

	if (!longest_ns && !device->read_kbps && !device->write_kbps)
		return pmemu_refuse(
			extack, -EINVAL,
			"the request has no device; give a latency or a bandwidth");
	if (longest_ns > PMEMU_LATENCY_MAX_NS)
		return pmemu_refuse(
			extack, -ERANGE,
			"the latency is above the limit; give 100us at most");
	if (!is_bandwidth(device->read_kbps) ||
	    !is_bandwidth(device->write_kbps))
		return pmemu_refuse(
			extack, -ERANGE,
			"the bandwidth is out of range; give from 1MB/s to 4000GB/s");
	if (*device->share && !device->read_kbps && !device->write_kbps)
		return pmemu_refuse(
			extack, -EINVAL,
			"only bandwidth can be shared; give one, or no share");
	if (device->kernel_time && !caller->admin &&
	    !pmemu_settings.members_kernel_time)
		return pmemu_refuse(
			extack, -EPERM,
			"permission denied: pmemu.conf forbids kernel time to members; leave it out, or ask an administrator");
	return device->has_slow_node ?
		       pmemu_locality_check_slow_node(device->slow_node,
						      extack) :
		       0;
}

static int read_over(const struct genl_info *info,
		     const struct pmemu_caller *caller,
		     struct pmemu_setup *setup)
{
	struct nlattr *const *attrs = info->attrs;
	int err, type;

	if (attrs[PMEMU_TARGET_A_DEVICE])
		read_device(attrs[PMEMU_TARGET_A_DEVICE],
			    pmemu_attr_u32(attrs[PMEMU_TARGET_A_OPTIONAL], 0),
			    setup);
	read_calibrations(attrs, setup);
	setup->epoch_max_ns = pmemu_attr_u32(attrs[PMEMU_TARGET_A_EPOCH_MAX_NS],
					     setup->epoch_max_ns);
	setup->best_effort = nla_get_flag(attrs[PMEMU_TARGET_A_BEST_EFFORT]);
	setup->broken_signals = pmemu_attr_u32(
		attrs[PMEMU_TARGET_A_BROKEN_SIGNALS], setup->broken_signals);
	setup->prefetch_gain_pct =
		pmemu_attr_u32(attrs[PMEMU_TARGET_A_PREFETCH_GAIN_PCT],
			       setup->prefetch_gain_pct);

	err = check_device(&setup->device, caller, info->extack);
	for (type = 0; !err && type < PMEMU_NR_CORE_TYPES; type++)
		err = check_calibration(&setup->calibration[type],
					&setup->device, info->extack);
	if (err || !attrs[PMEMU_TARGET_A_ROUTES])
		return err;
	return read_routes(attrs[PMEMU_TARGET_A_ROUTES], setup, info->extack);
}

struct pmemu_setup *pmemu_setup_read(const struct genl_info *info,
				     const struct pmemu_caller *caller,
				     const struct pmemu_setup *old)
{
	size_t size = struct_size(old, paths, pmemu_setup_nr_paths());
	struct pmemu_setup *setup = old ? kmemdup(old, size, GFP_KERNEL) :
					  kzalloc(size, GFP_KERNEL);
	int err;

	if (!setup)
		return ERR_PTR(pmemu_refuse_no_memory(info->extack));
	if (old)
		setup->device = pmemu_setup_device(old);
	else
		pmemu_locality_init_paths(setup->paths);
	err = read_over(info, caller, setup);
	if (!err)
		return setup;
	kfree(setup);
	return ERR_PTR(err);
}
