/* SPDX-License-Identifier: GPL-2.0 */
/* What an epoch needs to know of memory nodes. */
#ifndef PMEMU_MEMORY_NODES_H
#define PMEMU_MEMORY_NODES_H

#include <linux/nodemask.h>
#include <linux/topology.h>

#include "arch/blend.h"

/* The pages that a target has been given on each node. Freed ones stay counted. */
struct pmemu_footprint {
	atomic_long_t pages[PMEMU_ROUTE_NODES];
};

/* Paths are kept for this many nodes. */
static inline unsigned int pmemu_nr_nodes(void)
{
	return min_t(unsigned int, nr_node_ids, PMEMU_ROUTE_NODES);
}

/* From any context. */
static inline void pmemu_footprint_add(struct pmemu_footprint *footprint,
				       int node, long pages)
{
	if (node < PMEMU_ROUTE_NODES)
		atomic_long_add(pages, &footprint->pages[node]);
}

/* -1 for a node with no CPU online. */
static inline int pmemu_node_socket(int node)
{
	unsigned int cpu = cpumask_first(cpumask_of_node(node));

	return cpu < nr_cpu_ids ? topology_physical_package_id(cpu) : -1;
}

#endif
