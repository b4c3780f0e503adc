// SPDX-License-Identifier: GPL-2.0
#include <limits.h>

#include "tools/lib/curves/measure.h"
#include "tools/lib/sys/headroom.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/devices/devices.h"

/* A saturated memory's latency is far above its idle one. */
#define SATURATED_RISE 1.5
#define NO_NODE UINT64_MAX

static uint64_t node = NO_NODE;

static int take_node(struct arguments *args __attribute__((unused)),
		     const char *text, struct pmemu_error *err)
{
	return pmemu_parse_count(text, 0, INT_MAX, &node, err);
}

static bool is_saturated(const struct pmemu_measured_curve *curve)
{
	/* At the ceiling, any of several loads may have the most bandwidth. */
	for (size_t i = 1; i < curve->nr_points; i++)
		if (curve->points[i].latency_ns >=
		    curve->points[0].latency_ns * SATURATED_RISE)
			return true;
	return false;
}

static int measure(const struct arguments *args, struct pmemu_error *err)
{
	static struct pmemu_family family;
	struct pmemu_named_device named = {};
	struct pmemu_curve_setting setting;
	bool saturated;

	pmemu_be_first_victim();
	if (pmemu_family_measure(&family, node, &setting, err))
		return -1;
	/* Writes that have a queue of their own do not hold the chase up. */
	saturated = is_saturated(&family.curves[0]);
	snprintf(named.source, sizeof(named.source),
		 "Node %u, measured from CPU %u beside %u stream%s%s",
		 (u32)node, setting.chasing_cpu, setting.nr_streams,
		 setting.nr_streams == 1 ? "" : "s",
		 saturated ? "" : ", which may not have saturated it");
	if (!saturated)
		complain(
			"warning: the latency hardly rose under load, so the bandwidths may be the CPUs' limit and not the memory's; measure with more CPUs");
	return print_new_device(&named, &family, args->json, err);
}

static int check(const struct arguments *args __attribute__((unused)),
		 struct pmemu_error *err)
{
	if (node == NO_NODE)
		return pmemu_fail(err, EINVAL,
				  "say which memory, as in --node 2");
	return require_device_name(err);
}

static const struct cli_option option_node = {
	.name = "node",
	.value = "N",
	.help = "the NUMA node whose memory it measures",
	.apply = take_node,
};

static const struct cli_option *const options[] = {
	&option_node,
	&option_device_name,
	&option_json,
	NULL,
};

const struct command devices_measure_command = {
	.name = "devices measure",
	.summary =
		"Print a device for pmemu.conf, by measuring a node's memory",
	.usage = "--node N --name NAME [--json]",
	.details =
		"It keeps the CPUs of the nearest socket busy for some seconds. It needs\n"
		"neither the module nor root.\n",
	.options = options,
	.check = check,
	.run_offline = measure,
};
