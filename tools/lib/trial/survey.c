// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/trial/survey.h"

#include "arch/blend.h"
#include "tools/lib/host/placement.h"

/* Up to this many, every pair is chased. */
#define FEW_PAIRS 16

static bool same_socket(const struct pmemu_topology *topology, u32 a, u32 b)
{
	return topology->socket[a] == topology->socket[b];
}

static bool are_alike(const struct pmemu_topology *topology,
		      struct pmemu_nodes a, struct pmemu_nodes b)
{
	if (topology->distance[a.cpu][a.memory] !=
	    topology->distance[b.cpu][b.memory])
		return false;
	/* A node without CPUs can be any kind of memory, on any socket. */
	if ((BIT(a.memory) | BIT(b.memory)) & ~topology->cpu_nodes)
		return a.memory == b.memory &&
		       same_socket(topology, a.cpu, b.cpu);
	return (a.cpu == a.memory) == (b.cpu == b.memory) &&
	       same_socket(topology, a.cpu, a.memory) ==
		       same_socket(topology, b.cpu, b.memory);
}

/* The pair's own, or else a like pair's, of the same memory if there is one. */
static const struct pmemu_sighting *find(const struct pmemu_survey *survey,
					 struct pmemu_nodes wanted)
{
	const struct pmemu_topology *topology = &survey->topology;
	const struct pmemu_sighting *found = NULL;

	if (survey->pair[wanted.cpu][wanted.memory].step_ps)
		return &survey->pair[wanted.cpu][wanted.memory];
	pmemu_for_each_node(cpu, topology->cpu_nodes) {
		pmemu_for_each_node(memory, topology->memory_nodes) {
			if (survey->pair[cpu][memory].step_ps &&
			    (!found || memory == wanted.memory) &&
			    are_alike(topology, wanted,
				      (struct pmemu_nodes){ cpu, memory }))
				found = &survey->pair[cpu][memory];
		}
	}
	return found;
}

void pmemu_survey_note(struct pmemu_survey *survey, u32 cpu_node,
		       u32 memory_node, struct pmemu_sighting sighting)
{
	struct pmemu_sighting *kept = &survey->pair[cpu_node][memory_node];

	if (!kept->step_ps || sighting.step_ps < kept->step_ps)
		*kept = sighting;
}

/* Whether like pairs were chased too, and none of them was clearly faster. */
static bool is_borne_out(const struct pmemu_survey *survey,
			 struct pmemu_nodes pair)
{
	const struct pmemu_topology *topology = &survey->topology;
	u64 own_ps = survey->pair[pair.cpu][pair.memory].step_ps;
	int nr_alike = 0;

	pmemu_for_each_node(cpu, topology->cpu_nodes) {
		pmemu_for_each_node(memory, topology->memory_nodes) {
			u64 step_ps = survey->pair[cpu][memory].step_ps;

			if (!step_ps ||
			    !are_alike(topology, pair,
				       (struct pmemu_nodes){ cpu, memory }))
				continue;
			if (own_ps * 100 >
			    step_ps * (100 + PMEMU_ROUTE_NOISE_PCT))
				return false;
			nr_alike++;
		}
	}
	/* It is like itself. */
	return nr_alike > 1;
}

bool pmemu_survey_needs(const struct pmemu_survey *survey, u32 cpu_node,
			u32 memory_node)
{
	const struct pmemu_topology *topology = &survey->topology;
	int nr_pairs = __builtin_popcountll(topology->cpu_nodes) *
		       __builtin_popcountll(topology->memory_nodes);

	if (survey->pair[cpu_node][memory_node].step_ps)
		return !is_borne_out(
			survey, (struct pmemu_nodes){ cpu_node, memory_node });
	if (nr_pairs <= FEW_PAIRS ||
	    !find(survey, (struct pmemu_nodes){ cpu_node, memory_node }))
		return true;
	/* Each node's memory is chased at least once. */
	pmemu_for_each_node(cpu, topology->cpu_nodes)
		if (survey->pair[cpu][memory_node].step_ps)
			return false;
	return true;
}

void pmemu_survey_routes(const struct pmemu_survey *survey, u32 cpu_node,
			 u32 memory_node, struct pmemu_routes *routes)
{
	routes->count = 0;
	pmemu_for_each_node(cpu, survey->topology.cpu_nodes) {
		pmemu_for_each_node(memory, survey->topology.memory_nodes) {
			const struct pmemu_sighting *seen = find(
				survey, (struct pmemu_nodes){ cpu, memory });

			if (!seen)
				continue;
			routes->items[routes->count++] = (struct pmemu_route){
				.cpu_node = cpu,
				.memory_node = memory,
				.offset_ps = seen->step_ps,
				.signals = seen->signals,
			};
		}
	}
	if (!pmemu_routes_rebase(routes, cpu_node, memory_node))
		routes->count = 0;
}

const struct pmemu_route *pmemu_routes_find(const struct pmemu_routes *routes,
					    u32 cpu_node, u32 memory_node)
{
	for (size_t i = 0; i < routes->count; i++)
		if (routes->items[i].cpu_node == cpu_node &&
		    routes->items[i].memory_node == memory_node)
			return &routes->items[i];
	return NULL;
}

bool pmemu_routes_rebase(struct pmemu_routes *routes, u32 cpu_node,
			 u32 memory_node)
{
	const struct pmemu_route *base = pmemu_routes_find(routes, cpu_node,
							   memory_node);
	int base_ps;

	if (!base)
		return false;
	base_ps = base->offset_ps;
	for (size_t i = 0; i < routes->count; i++)
		routes->items[i].offset_ps -= base_ps;
	return true;
}
