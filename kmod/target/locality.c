// SPDX-License-Identifier: GPL-2.0
#include <linux/mempolicy.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/topology.h>

#include "kmod/target/locality.h"

static bool has_cpus(int node)
{
	return !cpumask_empty(cpumask_of_node(node));
}

static bool are_on_two_sockets(int a, int b)
{
	return has_cpus(a) && has_cpus(b) &&
	       pmemu_node_socket(a) != pmemu_node_socket(b);
}

static int home_of(int node)
{
	int home = node, other;

	for_each_node_state(other, N_MEMORY)
		if (!node_state(home, N_MEMORY) ||
		    node_distance(node, other) < node_distance(node, home))
			home = other;
	return home;
}

void pmemu_locality_init_paths(struct pmemu_path *paths)
{
	unsigned int nr = pmemu_nr_nodes();
	int from, to;

	for (from = 0; from < nr; from++) {
		int home = node_online(from) ? home_of(from) : from;

		for (to = 0; to < nr; to++)
			*paths++ = (struct pmemu_path){
				.measured = to == home,
				.is_home = to == home,
				.is_remote = node_online(from) &&
					     node_online(to) &&
					     are_on_two_sockets(from, to),
			};
	}
}

/*
 * With all three kinds of far memory, the other socket gets the counter: threads
 * wander there by themselves, but an expander is used on purpose, as pages show.
 */
u32 pmemu_locality_far_part(void)
{
	bool neighbour = false, remote = false, expander = false;
	int first = first_node(node_states[N_CPU]), node;

	for_each_node_state(node, N_MEMORY) {
		if (!has_cpus(node))
			expander = true;
		else if (are_on_two_sockets(first, node))
			remote = true;
		else if (node != first)
			neighbour = true;
	}
	if (neighbour && remote)
		return PMEMU_SIGNAL(REMOTE_FILLS);
	return expander && (neighbour || remote) ?
		       PMEMU_SIGNAL(EXPANDER_FILLS) :
		       0;
}

/* The nodes that its policy names, if any. Needs task_lock(). */
static nodemask_t policy_nodes(const struct task_struct *task, bool bound_only)
{
#ifdef CONFIG_NUMA
	const struct mempolicy *policy = task->mempolicy;

	/* A local policy leaves its mask unset. */
	if (policy && (bound_only ? policy->mode == MPOL_BIND :
				    policy->mode != MPOL_LOCAL))
		return mempolicy_nodes(policy);
#endif
	return NODE_MASK_NONE;
}

/* Likewise, for its cpuset. */
static nodemask_t allowed_nodes(const struct task_struct *task)
{
#ifdef CONFIG_CPUSETS
	return task->mems_allowed;
#else
	return node_states[N_MEMORY];
#endif
}

static bool is_only(nodemask_t nodes, int node)
{
	return node_isset(node, nodes) && nodes_weight(nodes) == 1;
}

bool pmemu_locality_is_bound(struct pid *pid)
{
	struct task_struct *task = get_pid_task(pid, PIDTYPE_TGID);
	bool bound;
	int node;

	if (!task)
		return false;
	node = cpu_to_node(task_cpu(task));
	task_lock(task);
	bound = cpumask_subset(&task->cpus_mask, cpumask_of_node(node)) &&
		(is_only(policy_nodes(task, true), node) ||
		 is_only(allowed_nodes(task), node));
	task_unlock(task);
	put_task_struct(task);
	return bound;
}

void pmemu_footprint_clear(struct pmemu_footprint *footprint)
{
	unsigned int node;

	for (node = 0; node < pmemu_nr_nodes(); node++)
		atomic_long_set(&footprint->pages[node], 0);
}

/* Needs task_lock(). */
static nodemask_t likely_nodes(const struct task_struct *task)
{
	nodemask_t nodes = policy_nodes(task, false);
	nodemask_t allowed = allowed_nodes(task);
	int node;

	if (nodes_empty(nodes))
		for_each_node_state(node, N_CPU)
			if (cpumask_intersects(&task->cpus_mask,
					       cpumask_of_node(node)))
				node_set(node, nodes);
	nodes_and(nodes, nodes, allowed);
	return nodes_empty(nodes) ? allowed : nodes;
}

void pmemu_footprint_add_process(struct pmemu_footprint *footprint,
				 struct task_struct *task)
{
	unsigned long pages = 0;
	nodemask_t nodes;
	int node;

	if (!pmemu_locality_matters() || !thread_group_leader(task))
		return;
	task_lock(task);
	if (task->mm)
		pages = get_mm_counter(task->mm, MM_ANONPAGES) +
			get_mm_counter(task->mm, MM_SHMEMPAGES);
	nodes = likely_nodes(task);
	task_unlock(task);

	for_each_node_mask(node, nodes)
		pmemu_footprint_add(footprint, node,
				    pages / nodes_weight(nodes));
}

int pmemu_locality_check_slow_node(u32 node, struct pmemu_refusal *why)
{
	int other;

	if (node >= nr_node_ids || !node_state(node, N_MEMORY))
		return pmemu_refuse(why, PMEMU_REASON_NO_NODE);
	if (num_node_state(N_MEMORY) != 2)
		return pmemu_refuse(why, PMEMU_REASON_NOT_TWO_NODES);

	other = next_node_in(node, node_states[N_MEMORY]);
	if (pmemu_node_socket(node) < 0 || pmemu_node_socket(other) < 0 ||
	    pmemu_node_socket(node) == pmemu_node_socket(other))
		return pmemu_refuse(why, PMEMU_REASON_NOT_TWO_SOCKETS);
	return 0;
}

int pmemu_locality_check_slow_nodes(u64 nodes, struct pmemu_refusal *why)
{
	unsigned long mask = nodes;
	unsigned int node;

	for_each_set_bit(node, &mask, BITS_PER_LONG)
		if (node >= nr_node_ids || !node_state(node, N_MEMORY))
			return pmemu_refuse(why, PMEMU_REASON_NO_NODE);
	return 0;
}
