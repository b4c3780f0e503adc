// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/target/confinement.h"

#include <stdio.h>
#include <sys/param.h>

/* Of the delay: what charging one node's misses as another's may get wrong. */
#define TOLERANCE 0.05

struct planner {
	const struct pmemu_circumstances *given;
	/* Those on which the command may use a CPU, and how many on each. */
	u64 cpu_nodes;
	int nr_cpus[PMEMU_ROUTE_NODES];
	const struct pmemu_route *route[PMEMU_ROUTE_NODES][PMEMU_ROUTE_NODES];
};

static u32 nearest_memory(const struct pmemu_circumstances *given, u32 cpu_node)
{
	const u8 *distance = given->topology->distance[cpu_node];
	u32 nearest = cpu_node;

	pmemu_for_each_node(node, given->memory_nodes)
		if (!(given->memory_nodes & BIT(nearest)) ||
		    distance[node] < distance[nearest])
			nearest = node;
	return nearest;
}

/* Threads share pages and move, so each may use what any of them allocated. */
static u64 memory_in_use(const struct pmemu_circumstances *given, u64 cpu_nodes)
{
	u64 nodes = 0;

	if (given->policy == PMEMU_POLICY_INTERLEAVE)
		return given->memory_nodes;
	pmemu_for_each_node(node, cpu_nodes)
		nodes |= BIT(nearest_memory(given, node));
	return nodes;
}

/* The delay for each miss that is counted, or for each ps of stall. */
static double rate(const struct pmemu_circumstances *given,
		   const struct pmemu_route *route)
{
	double dram_ps = given->calibration.dram_latency_ps;
	double stall_ps = given->calibration.stall_per_miss_ps;
	double extra_ps = (double)given->latency_ns * PS_PER_NS - dram_ps -
			  route->offset_ps;

	if (extra_ps <= 0)
		return 0;
	if (!(given->signals & PMEMU_LOAD_STALL_SIGNALS))
		return extra_ps;
	return extra_ps / MAX(stall_ps + route->offset_ps, PS_PER_NS);
}

static bool are_confused(const struct pmemu_circumstances *given,
			 const struct pmemu_route *a,
			 const struct pmemu_route *b)
{
	if (!a || !b || (a->signals ^ b->signals) & given->signals)
		return false;
	return rate(given, a) > rate(given, b) * (1 + TOLERANCE) ||
	       rate(given, b) > rate(given, a) * (1 + TOLERANCE);
}

static bool find_confusion(const struct planner *planner, u64 cpu_nodes,
			   u32 confused[2])
{
	u64 memory = memory_in_use(planner->given, cpu_nodes);

	pmemu_for_each_node(cpu, cpu_nodes) {
		pmemu_for_each_node(a, memory) {
			pmemu_for_each_node(b, memory & -BIT(a)) {
				if (!are_confused(planner->given,
						  planner->route[cpu][a],
						  planner->route[cpu][b]))
					continue;
				confused[0] = a;
				confused[1] = b;
				return true;
			}
		}
	}
	return false;
}

/* Adds to the seed each node that brings no confusion, its own socket's first. */
static u64 grow(const struct planner *planner, u32 seed)
{
	u64 socket = pmemu_topology_socket(planner->given->topology, seed);
	const u64 turns[] = { BIT(seed), socket, ~socket };
	u32 confused[2];
	u64 kept = 0;

	for (size_t i = 0; i < ARRAY_SIZE(turns); i++)
		pmemu_for_each_node(node, planner->cpu_nodes & turns[i] & ~kept)
			if (!find_confusion(planner, kept | BIT(node),
					    confused))
				kept |= BIT(node);
	return kept;
}

static int count_cpus(const struct planner *planner, u64 nodes)
{
	int count = 0;

	pmemu_for_each_node(node, nodes)
		count += planner->nr_cpus[node];
	return count;
}

/* Of equals, the one that is calibrated already. */
static u32 largest_node(const struct planner *planner, u64 nodes)
{
	u32 best = planner->given->cpu_node;

	pmemu_for_each_node(node, nodes)
		if (!(nodes & BIT(best)) ||
		    planner->nr_cpus[node] > planner->nr_cpus[best])
			best = node;
	return best;
}

static void narrow(const struct planner *planner,
		   struct pmemu_confinement *choice)
{
	const struct pmemu_circumstances *given = planner->given;
	u64 kept = grow(planner, given->cpu_node), memory;
	cpu_set_t cpus = {};

	pmemu_for_each_node(seed, planner->cpu_nodes) {
		u64 other = grow(planner, seed);

		if (count_cpus(planner, other) > count_cpus(planner, kept))
			kept = other;
	}
	/* The user's own policy mixes them, wherever the threads are. */
	if (!kept)
		return;
	pmemu_for_each_node(node, kept)
		CPU_OR(&cpus, &cpus, &given->topology->cpus[node]);
	CPU_AND(&choice->cpus, &choice->cpus, &cpus);
	choice->kept_nodes = kept;
	choice->cpu_node = largest_node(planner, kept);

	/* This still holds if the command moves its threads. */
	memory = memory_in_use(given, kept);
	if (given->policy == PMEMU_POLICY_DEFAULT && powerof2(memory))
		choice->preferred_node = __builtin_ctzll(memory);
}

static void avoid_low_power(const struct pmemu_circumstances *given,
			    struct pmemu_confinement *choice)
{
	cpu_set_t low_power;

	CPU_AND(&low_power, &given->cpus, &given->low_power_cpus);
	if (given->own_cpus || !CPU_COUNT(&low_power) ||
	    CPU_EQUAL(&low_power, &given->cpus))
		return;
	CPU_XOR(&choice->cpus, &given->cpus, &low_power);
	choice->avoids_low_power = true;
}

void pmemu_confinement_choose(const struct pmemu_circumstances *given,
			      struct pmemu_confinement *choice)
{
	struct planner planner = { .given = given };

	*choice = (struct pmemu_confinement){
		.cpus = given->cpus,
		.preferred_node = PMEMU_ANY_NODE,
		.cpu_node = given->cpu_node,
	};
	avoid_low_power(given, choice);

	pmemu_for_each_node(node, given->topology->cpu_nodes) {
		cpu_set_t cpus;

		CPU_AND(&cpus, &choice->cpus, &given->topology->cpus[node]);
		planner.nr_cpus[node] = CPU_COUNT(&cpus);
		if (planner.nr_cpus[node])
			planner.cpu_nodes |= BIT(node);
	}
	for (size_t i = 0; i < given->routes->count; i++) {
		const struct pmemu_route *route = &given->routes->items[i];

		planner.route[route->cpu_node][route->memory_node] = route;
	}
	if (!find_confusion(&planner, planner.cpu_nodes, choice->confused))
		return;

	if (!given->own_cpus) {
		narrow(&planner, choice);
	} else if (given->policy == PMEMU_POLICY_DEFAULT) {
		choice->cpu_node = largest_node(&planner, planner.cpu_nodes);
		choice->preferred_node = nearest_memory(given,
							choice->cpu_node);
	}
}

static void describe_nodes(FILE *out, const struct pmemu_confinement *choice)
{
	const char *separator = "";

	fprintf(out,
		"the counters cannot tell node %u's memory from node %u's, so the command",
		choice->confused[0], choice->confused[1]);
	if (choice->kept_nodes)
		fprintf(out, " runs on the CPUs of node%s ",
			powerof2(choice->kept_nodes) ? "" : "s");
	pmemu_for_each_node(node, choice->kept_nodes) {
		fprintf(out, "%s%u", separator, node);
		separator = ",";
	}
	if (choice->preferred_node != PMEMU_ANY_NODE)
		fprintf(out, "%s prefers the memory of node %d",
			choice->kept_nodes ? " and" : "",
			choice->preferred_node);
}

void pmemu_confinement_describe(const struct pmemu_confinement *choice,
				char *text, size_t size)
{
	bool has_nodes = choice->kept_nodes ||
			 choice->preferred_node != PMEMU_ANY_NODE;
	FILE *out = fmemopen(text, size, "w");

	*text = '\0';
	if (!out)
		return;
	if (has_nodes)
		describe_nodes(out, choice);
	if (choice->avoids_low_power)
		fprintf(out,
			"%sthe low-power cores have no L3, so the command keeps off them",
			has_nodes ? "; " : "");
	fclose(out);
}
