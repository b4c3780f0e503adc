// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/target/place.h"

#include <numa.h>
#include <numaif.h>
#include <string.h>

#include "tools/pmemuctl/target/confinement.h"
#include "tools/lib/host/placement.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/target/target.h"

/* Linux's MPOL_WEIGHTED_INTERLEAVE, and the bits below its mode flags. */
#define WEIGHTED_INTERLEAVE 6
#define MODE_BITS 0xff

/* Asking for every CPU shows what the cpuset alone would give. */
static void read_affinity(struct pmemu_circumstances *given)
{
	cpu_set_t widest;

	sched_getaffinity(0, sizeof(given->cpus), &given->cpus);
	memset(&widest, 0xff, sizeof(widest));
	given->own_cpus = sched_setaffinity(0, sizeof(widest), &widest) ||
			  sched_getaffinity(0, sizeof(widest), &widest) ||
			  !CPU_EQUAL(&widest, &given->cpus);
	if (given->own_cpus)
		sched_setaffinity(0, sizeof(given->cpus), &given->cpus);
}

static void read_policy(struct pmemu_circumstances *given)
{
	struct bitmask *nodes = numa_allocate_nodemask();
	int mode;

	pmemu_for_each_node(node, given->topology->memory_nodes)
		if (pmemu_node_is_allowed(node))
			given->memory_nodes |= BIT(node);
	if (!get_mempolicy(&mode, nodes->maskp, nodes->size + 1, NULL, 0) &&
	    mode != MPOL_DEFAULT) {
		mode &= MODE_BITS;
		given->policy = mode == MPOL_INTERLEAVE ||
						mode == WEIGHTED_INTERLEAVE ?
					PMEMU_POLICY_INTERLEAVE :
					PMEMU_POLICY_NEAREST;
		/* A policy of local allocation names no node. */
		if (given->memory_nodes & *nodes->maskp)
			given->memory_nodes &= *nodes->maskp;
	}
	numa_bitmask_free(nodes);
}

static int apply(const struct pmemu_confinement *choice,
		 struct pmemu_error *err)
{
	if ((choice->kept_nodes || choice->avoids_low_power) &&
	    sched_setaffinity(0, sizeof(choice->cpus), &choice->cpus))
		return pmemu_fail_errno(err, "cannot choose the CPUs");
	if (choice->preferred_node != PMEMU_ANY_NODE &&
	    !pmemu_prefer_memory(choice->preferred_node))
		return pmemu_fail_errno(err, "cannot choose the memory");
	return 0;
}

int place_command(const struct pmemu_host *host, const struct arguments *args,
		  u32 latency_ns, struct pmemu_target_info *request,
		  struct pmemu_trial *trial, struct placement *placement,
		  struct pmemu_error *err)
{
	/* Samples tell every node apart. */
	static const struct pmemu_routes none;
	const struct pmemu_routes *routes =
		pmemu_device_is_sampled(&request->tuning.device) ?
			&none :
			&trial->routes;
	struct pmemu_topology topology;
	struct pmemu_circumstances given = {
		.topology = &topology,
		.cpu_node = trial->cpu_node,
		.routes = routes,
		.calibration = request->tuning.calibration,
		.latency_ns = latency_ns,
		.signals = trial->signals,
	};
	struct pmemu_confinement choice;

	*placement->text = '\0';
	if (!routes->count && !*host->machine.low_power_cores)
		return 0;
	pmemu_topology_read(&topology);
	pmemu_cpu_list_parse(host->machine.low_power_cores,
			     &given.low_power_cpus);
	read_affinity(&given);
	if (routes->count)
		read_policy(&given);

	pmemu_confinement_choose(&given, &choice);
	pmemu_confinement_describe(&choice, placement->text,
				   sizeof(placement->text));
	if (apply(&choice, err))
		return pmemu_error_prefix(err, "%s, but ", placement->text);
	if (*placement->text)
		complain("%s", placement->text);

	if (choice.cpu_node == trial->cpu_node ||
	    !pmemu_routes_rebase(&trial->routes, choice.cpu_node,
				 pmemu_home_node(choice.cpu_node)))
		return 0;
	trial->cpu_node = choice.cpu_node;
	return calibrate_request(host, args, trial, request, err);
}

void print_placement(FILE *out, const struct placement *placement)
{
	if (*placement->text)
		fprintf(out, "  placement    %s\n", placement->text);
}
