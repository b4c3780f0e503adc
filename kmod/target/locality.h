/* SPDX-License-Identifier: GPL-2.0 */
/* The machine's memory nodes, and which of them a target uses. */
#ifndef PMEMU_LOCALITY_H
#define PMEMU_LOCALITY_H

#include <linux/nodemask.h>
#include <linux/pid.h>

#include "arch/refusal.h"
#include "kmod/memory/nodes.h"

static inline bool pmemu_locality_matters(void)
{
	return num_node_state(N_MEMORY) > 1;
}

/* Fills in a square of paths, by CPU node. Only those to home are measured, as 0. */
void pmemu_locality_init_paths(struct pmemu_path *paths);

/* The part of far fills that is worth a counter of its own here: a mask, or 0. */
u32 pmemu_locality_far_part(void);

/* Whether the process may use only the CPUs and the memory of one node. */
bool pmemu_locality_is_bound(struct pid *pid);

void pmemu_footprint_clear(struct pmemu_footprint *footprint);

/* Spreads what a process has already over the nodes that it may have got it from. */
void pmemu_footprint_add_process(struct pmemu_footprint *footprint,
				 struct task_struct *task);

/* Whether the counters can tell @node's memory from all other. */
int pmemu_locality_check_slow_node(u32 node, struct pmemu_refusal *why);

/* Whether each in the mask has memory. */
int pmemu_locality_check_slow_nodes(u64 nodes, struct pmemu_refusal *why);

#endif
