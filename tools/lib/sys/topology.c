// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/sys/topology.h"

#include <numa.h>

#include "tools/lib/base/text_file.h"

#define SOCKET_OF_CPU \
	"/sys/devices/system/cpu/cpu%d/topology/physical_package_id"

static void copy_cpus(const struct bitmask *mask, cpu_set_t *cpus)
{
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (numa_bitmask_isbitset(mask, cpu))
			CPU_SET(cpu, cpus);
}

/* -1 if none of them is online. */
static int socket_of(const cpu_set_t *cpus)
{
	int socket = -1;

	for (int cpu = 0; cpu < CPU_SETSIZE && socket < 0; cpu++)
		if (CPU_ISSET(cpu, cpus))
			socket = pmemu_file_number(SOCKET_OF_CPU, cpu);
	return socket;
}

static void read_node(struct pmemu_topology *topology, u32 node)
{
	struct bitmask *cpus = numa_allocate_cpumask();

	if (!numa_node_to_cpus(node, cpus))
		copy_cpus(cpus, &topology->cpus[node]);
	numa_bitmask_free(cpus);
	topology->socket[node] = socket_of(&topology->cpus[node]);
	if (topology->socket[node] >= 0)
		topology->cpu_nodes |= BIT(node);
	if (numa_node_size64(node, NULL) > 0)
		topology->memory_nodes |= BIT(node);
}

void pmemu_topology_read(struct pmemu_topology *topology)
{
	*topology = (struct pmemu_topology){};
	if (numa_available() < 0)
		return;
	for (u32 node = 0; node < PMEMU_ROUTE_NODES; node++)
		if (numa_bitmask_isbitset(numa_nodes_ptr, node))
			read_node(topology, node);
	pmemu_for_each_node(from, topology->cpu_nodes)
		pmemu_for_each_node(to, topology->memory_nodes)
			topology->distance[from][to] = numa_distance(from, to);
}

u64 pmemu_topology_socket(const struct pmemu_topology *topology, u32 cpu_node)
{
	u64 nodes = 0;

	pmemu_for_each_node(node, topology->cpu_nodes)
		if (topology->socket[node] == topology->socket[cpu_node])
			nodes |= BIT(node);
	return nodes;
}

int pmemu_core_of_cpu(unsigned int cpu)
{
	return pmemu_file_number(
		"/sys/devices/system/cpu/cpu%u/topology/thread_siblings_list",
		cpu);
}

void pmemu_cpu_list_parse(const char *list, cpu_set_t *cpus)
{
	struct bitmask *mask = *list ? numa_parse_cpustring_all(list) : NULL;

	CPU_ZERO(cpus);
	if (!mask)
		return;
	copy_cpus(mask, cpus);
	numa_bitmask_free(mask);
}
