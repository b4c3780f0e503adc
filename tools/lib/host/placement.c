// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/host/placement.h"

#include <errno.h>
#include <numa.h>
#include <numaif.h>
#include <sched.h>
#include <sys/param.h>

#include "tools/lib/base/text_file.h"
#include "tools/lib/netlink/client.h"
#include "tools/lib/sys/identity.h"

#define PERF_E_CORES "/sys/devices/cpu_atom/cpus"
#define PAGE_SIZE 4096
#define PAGES_PER_CALL 512

static bool has_numa(void)
{
	return numa_available() >= 0;
}

int pmemu_last_node(void)
{
	return has_numa() ? numa_max_node() : 0;
}

/* For the range, or without one for the calling thread. */
static bool set_policy(void *start, size_t size, int mode, int node)
{
	struct bitmask *nodes;
	long status;

	if (!has_numa())
		return true;
	nodes = numa_bitmask_setbit(numa_allocate_nodemask(), node);
	if (start)
		status = mbind(start, size, mode, nodes->maskp, nodes->size + 1,
			       0);
	else
		status = set_mempolicy(mode, nodes->maskp, nodes->size + 1);
	numa_bitmask_free(nodes);
	return !status;
}

bool pmemu_bind_memory(int node)
{
	return set_policy(NULL, 0, MPOL_BIND, node);
}

bool pmemu_prefer_memory(int node)
{
	return set_policy(NULL, 0, MPOL_PREFERRED, node);
}

bool pmemu_prefer_range(void *start, size_t size, int node)
{
	return set_policy(start, size, MPOL_PREFERRED, node);
}

/* A preferred node that is full of page cache spills over, and does not reclaim. */
void pmemu_gather_range(void *start, size_t size, int node)
{
	int nodes[PAGES_PER_CALL], found[PAGES_PER_CALL];
	char *next = start, *end = next + size;
	void *pages[PAGES_PER_CALL];

	while (pmemu_last_node() && next < end) {
		size_t count = 0;

		for (; count < PAGES_PER_CALL && next < end;
		     next += PAGE_SIZE) {
			nodes[count] = node;
			pages[count++] = next;
		}
		move_pages(0, count, pages, nodes, found, MPOL_MF_MOVE);
	}
}

/* The kernel leaves nodes without memory out of every cpuset. */
bool pmemu_node_is_allowed(int node)
{
	struct bitmask *nodes;
	bool allowed;

	if (!has_numa())
		return !node;
	nodes = numa_get_mems_allowed();
	allowed = numa_bitmask_isbitset(nodes, node);
	numa_bitmask_free(nodes);
	return allowed;
}

u32 pmemu_home_node(u32 cpu_node)
{
	int nearest = -1;

	if (pmemu_node_is_allowed(cpu_node))
		return cpu_node;
	for (int node = 0; node <= pmemu_last_node(); node++)
		if (pmemu_node_is_allowed(node) &&
		    (nearest < 0 || numa_distance(cpu_node, node) <
					    numa_distance(cpu_node, nearest)))
			nearest = node;
	return MAX(nearest, 0);
}

bool pmemu_node_has_cpus(int node)
{
	struct bitmask *cpus;
	bool has_cpus;

	if (!has_numa())
		return !node;
	cpus = numa_allocate_cpumask();
	has_cpus = numa_bitmask_isbitset(numa_nodes_ptr, node) &&
		   !numa_node_to_cpus(node, cpus) && numa_bitmask_weight(cpus);
	numa_bitmask_free(cpus);
	return has_cpus;
}

/* Memory without CPUs is a card or a module, and no two need be the same. */
bool pmemu_nodes_are_alike(struct pmemu_nodes a, struct pmemu_nodes b)
{
	if (a.cpu == a.memory || b.cpu == b.memory)
		return a.cpu == a.memory && b.cpu == b.memory;
	return has_numa() &&
	       numa_distance(a.cpu, a.memory) ==
		       numa_distance(b.cpu, b.memory) &&
	       (a.memory == b.memory || (pmemu_node_has_cpus(a.memory) &&
					 pmemu_node_has_cpus(b.memory)));
}

/* The thread's affinity before it was first moved here. A child keeps its parent's. */
static __thread cpu_set_t given_cpus;

static bool move_to(struct bitmask *cpus)
{
	if (!CPU_COUNT(&given_cpus))
		sched_getaffinity(0, sizeof(given_cpus), &given_cpus);
	return !numa_sched_setaffinity(0, cpus);
}

bool pmemu_bind_cpus(int node)
{
	struct bitmask *cpus = numa_bitmask_setall(numa_allocate_cpumask());
	bool bound;

	bound = (!has_numa() || (numa_bitmask_isbitset(numa_nodes_ptr, node) &&
				 !numa_node_to_cpus(node, cpus))) &&
		move_to(cpus);
	numa_bitmask_free(cpus);
	return bound;
}

/* Leaves in cpus those that are in the list, or those that are not. */
static void filter(struct bitmask *cpus, const char *list, bool listed)
{
	struct bitmask *parsed = *list ? numa_parse_cpustring_all(list) : NULL;

	for (unsigned int cpu = 0; cpu < cpus->size; cpu++)
		if ((parsed && numa_bitmask_isbitset(parsed, cpu)) != listed)
			numa_bitmask_clearbit(cpus, cpu);
	if (parsed)
		numa_bitmask_free(parsed);
}

/* The module asks each CPU. perf knows only the hybrid CPUs that the kernel does. */
static void read_core_lists(struct pmemu_machine *machine)
{
	struct pmemu_error err;
	struct pmemu_client *client = pmemu_client_open(&err);

	if (!client || pmemu_client_get_machine(client, machine, &err)) {
		*machine = (struct pmemu_machine){};
		pmemu_file_start(PERF_E_CORES, machine->e_cores,
				 sizeof(machine->e_cores));
		pmemu_trim(machine->e_cores);
	}
	pmemu_client_close(client);
}

/* The caller frees them. */
static struct bitmask *cores_of(int node, enum pmemu_core_type type)
{
	struct bitmask *cpus = numa_allocate_cpumask();
	struct pmemu_machine machine;

	for (int cpu = 0; cpu < numa_num_configured_cpus(); cpu++)
		if ((int)pmemu_node_of_cpu(cpu) == node)
			numa_bitmask_setbit(cpus, cpu);
	read_core_lists(&machine);
	filter(cpus, machine.e_cores, type == PMEMU_CORE_EFFICIENT);
	filter(cpus, machine.low_power_cores, false);
	return cpus;
}

/* Narrows @cpus to the caller's own, unless that would leave none. Says if it did. */
static bool keep_to_given(struct bitmask *cpus)
{
	cpu_set_t given = given_cpus;
	bool found = false;

	if (!CPU_COUNT(&given))
		sched_getaffinity(0, sizeof(given), &given);
	for (unsigned int cpu = 0; cpu < cpus->size; cpu++)
		found |= numa_bitmask_isbitset(cpus, cpu) &&
			 CPU_ISSET(cpu, &given);
	for (unsigned int cpu = 0; found && cpu < cpus->size; cpu++)
		if (!CPU_ISSET(cpu, &given))
			numa_bitmask_clearbit(cpus, cpu);
	return found;
}

bool pmemu_pin_to_cpu(unsigned int cpu)
{
	struct bitmask *one = numa_bitmask_setbit(numa_allocate_cpumask(), cpu);
	bool pinned = move_to(one);

	numa_bitmask_free(one);
	return pinned;
}

/* The other CPUs may be running someone's benchmark, so they are the last resort. */
bool pmemu_pin_to_core(int node, enum pmemu_core_type type)
{
	struct bitmask *cpus = cores_of(node, type);
	struct bitmask *own = numa_allocate_cpumask();
	bool pinned;

	copy_bitmask_to_bitmask(cpus, own);
	keep_to_given(own);
	/* Those may have gone offline since. */
	pinned = (move_to(own) || move_to(cpus)) &&
		 pmemu_pin_to_cpu(sched_getcpu());
	numa_bitmask_free(own);
	numa_bitmask_free(cpus);
	return pinned;
}

bool pmemu_pin_to_node(int node)
{
	return pmemu_pin_to_core(node, PMEMU_CORE_MAIN) ||
	       pmemu_pin_to_core(node, PMEMU_CORE_EFFICIENT);
}

bool pmemu_may_run_on(int node, enum pmemu_core_type type)
{
	struct bitmask *cpus = cores_of(node, type);
	bool found = keep_to_given(cpus);

	numa_bitmask_free(cpus);
	return found;
}

int pmemu_avoid_node(u32 node, struct pmemu_error *err)
{
	struct bitmask *cpus = numa_allocate_cpumask();
	int status = 0;

	numa_sched_getaffinity(0, cpus);
	for (int cpu = 0; cpu < numa_num_configured_cpus(); cpu++)
		if (numa_node_of_cpu(cpu) == (int)node)
			numa_bitmask_clearbit(cpus, cpu);
	if (numa_sched_setaffinity(0, cpus))
		status = pmemu_fail(
			err, EINVAL,
			"every CPU that this process may use is on the slow node, %u; threads must run on the other socket, so change the taskset, numactl or cpuset",
			node);
	numa_bitmask_free(cpus);
	return status;
}
