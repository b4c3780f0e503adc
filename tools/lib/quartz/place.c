// SPDX-License-Identifier: GPL-2.0
/* The topology group of nvmemul.ini. */
#include <numa.h>
#include <numaif.h>

#include "tools/lib/host/placement.h"
#include "tools/lib/quartz/quartz.h"
#include "tools/lib/sys/topology.h"

static int check_node(int node, struct pmemu_error *err)
{
	if (numa_available() < 0 ? !node :
				   numa_bitmask_isbitset(numa_nodes_ptr, node))
		return 0;
	return pmemu_fail(
		err, ENODEV,
		"topology.physical_nodes names node %d, which this machine lacks (its last is %d); to slow all memory of one node, set it or NVMEMUL_TOPOLOGY_PHYSICAL_NODES to \"0\"",
		node, pmemu_last_node());
}

/* cores is a mask of first siblings, for those that have their thread. */
static bool keeps(const struct pmemu_quartz *quartz, unsigned int cpu,
		  struct bitmask *cores)
{
	int core;

	if (quartz->home_node >= 0 &&
	    (int)pmemu_node_of_cpu(cpu) != quartz->home_node)
		return false;
	core = quartz->one_thread_a_core ? pmemu_core_of_cpu(cpu) : -1;
	if (core < 0)
		return true;
	if (numa_bitmask_isbitset(cores, core))
		return false;
	numa_bitmask_setbit(cores, core);
	return true;
}

static bool narrow_affinity(const struct pmemu_quartz *quartz)
{
	struct bitmask *cpus = numa_allocate_cpumask();
	struct bitmask *cores = numa_allocate_cpumask();
	bool narrowed;

	numa_sched_getaffinity(0, cpus);
	for (unsigned int cpu = 0; cpu < cpus->size; cpu++)
		if (numa_bitmask_isbitset(cpus, cpu) &&
		    !keeps(quartz, cpu, cores))
			numa_bitmask_clearbit(cpus, cpu);
	narrowed = !numa_sched_setaffinity(0, cpus);
	numa_bitmask_free(cores);
	numa_bitmask_free(cpus);
	return narrowed;
}

static bool has_own_policy(void)
{
	int mode;

	return !get_mempolicy(&mode, NULL, 0, NULL, 0) && mode != MPOL_DEFAULT;
}

/* The loader has already begun the heap, on whichever node it ran. */
static bool bind_memory(int node)
{
	struct bitmask *home;

	if (!pmemu_bind_memory(node))
		return false;
	if (pmemu_last_node()) {
		home = numa_bitmask_setbit(numa_allocate_nodemask(), node);
		numa_migrate_pages(0, numa_all_nodes_ptr, home);
		numa_bitmask_free(home);
	}
	return true;
}

int pmemu_quartz_place(const struct pmemu_quartz *quartz,
		       struct pmemu_error *err)
{
	int node = quartz->home_node;

	if ((node >= 0 && check_node(node, err)) ||
	    (quartz->device.has_slow_node &&
	     check_node(quartz->device.slow_node, err)))
		return -1;
	if (!narrow_affinity(quartz))
		return pmemu_fail(
			err, EINVAL,
			"topology.physical_nodes puts the threads on node %d, where this process may use no CPU; change the key, or the taskset, numactl or cpuset around it",
			node);
	if (node >= 0 && !has_own_policy() && !bind_memory(node))
		return pmemu_fail(
			err, EINVAL,
			"topology.physical_nodes puts the memory on node %d, which has none that this process may use; change the key or the cpuset",
			node);
	return 0;
}
