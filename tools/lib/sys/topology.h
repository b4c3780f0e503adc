/* SPDX-License-Identifier: GPL-2.0 */
/* The NUMA nodes that a route can name, and how they lie. */
#ifndef PMEMU_SYS_TOPOLOGY_H
#define PMEMU_SYS_TOPOLOGY_H

#include <sched.h>

#include "types.h"
#include "uapi/pmemu_netlink.h"

/* nodes is a mask of BIT(node). */
#define pmemu_for_each_node(node, nodes)                     \
	for (u32 node = 0; node < PMEMU_ROUTE_NODES; node++) \
		if ((nodes)&BIT(node))

struct pmemu_topology {
	u64 cpu_nodes;
	u64 memory_nodes;
	/* These two hold for the nodes with CPUs. */
	int socket[PMEMU_ROUTE_NODES];
	cpu_set_t cpus[PMEMU_ROUTE_NODES];
	/* As the firmware has it. */
	u8 distance[PMEMU_ROUTE_NODES][PMEMU_ROUTE_NODES];
};

/* It is empty on a kernel without NUMA. */
void pmemu_topology_read(struct pmemu_topology *topology);

/* The nodes with CPUs on the same socket as cpu_node, itself among them. */
u64 pmemu_topology_socket(const struct pmemu_topology *topology, u32 cpu_node);

/* The same number for the SMT threads of one core: its first CPU's, or -1. */
int pmemu_core_of_cpu(unsigned int cpu);

/* From a list such as "8-15,20". It is empty for "". */
void pmemu_cpu_list_parse(const char *list, cpu_set_t *cpus);

#endif
