/* SPDX-License-Identifier: GPL-2.0 */
/* Puts the caller, and the children that it makes afterwards, on a NUMA node. */
#ifndef PMEMU_HOST_PLACEMENT_H
#define PMEMU_HOST_PLACEMENT_H

#include <stddef.h>

#include "arch/signal.h"
#include "tools/lib/base/error.h"
#include "types.h"

/* The CPUs of one node with the memory of another, or of the same. */
struct pmemu_nodes {
	u32 cpu;
	u32 memory;
};

/* A kernel without NUMA has one node, 0, with everything on it. */
int pmemu_last_node(void);

/* False if the node has no memory, or none that the cpuset allows. */
bool pmemu_bind_memory(int node);

/* As above, but a full node spills over to the others and kills nobody. */
bool pmemu_prefer_memory(int node);

/* The same for pages of this range that are yet to be touched, and no others. */
bool pmemu_prefer_range(void *start, size_t size, int node);

/*
 * Moves what it can of this range to the node. For that the kernel may reclaim
 * there, but never kills.
 */
void pmemu_gather_range(void *start, size_t size, int node);

/* Whether the node has memory that the cpuset allows. */
bool pmemu_node_is_allowed(int node);

/*
 * The memory that a calibration describes for these CPUs: their node's own, or
 * else the nearest that the cpuset allows.
 */
u32 pmemu_home_node(u32 cpu_node);

bool pmemu_node_has_cpus(int node);

/* Whether one pair's latency can stand for the other's, by the firmware's table. */
bool pmemu_nodes_are_alike(struct pmemu_nodes a, struct pmemu_nodes b);

/* False if the node has no CPU that the cpuset allows. */
bool pmemu_bind_cpus(int node);

/* False if the cpuset does not allow it. */
bool pmemu_pin_to_cpu(unsigned int cpu);

/*
 * The scheduler picks one of the node's CPUs of that type, and the caller stays there.
 * It is within the affinity that the caller had before any of these calls, if that has
 * one. False if there is none that it may use. A low-power core is of neither type.
 */
bool pmemu_pin_to_core(int node, enum pmemu_core_type type);

/* The same for a P-core, or for an E-core where there is nothing else. */
bool pmemu_pin_to_node(int node);

/* Whether the caller's affinity has a core of that type on the node. */
bool pmemu_may_run_on(int node, enum pmemu_core_type type);

/* Takes the node's CPUs out of the caller's affinity, if that leaves any. */
int pmemu_avoid_node(u32 node, struct pmemu_error *err);

#endif
