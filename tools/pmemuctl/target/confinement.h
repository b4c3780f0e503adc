/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a command must run, if the counters cannot tell apart two nodes that it
 * would use and that differ enough to matter. This only decides.
 */
#ifndef PMEMUCTL_TARGET_CONFINEMENT_H
#define PMEMUCTL_TARGET_CONFINEMENT_H

#include "tools/lib/netlink/client.h"
#include "tools/lib/trial/loop.h"
#include "tools/lib/trial/survey.h"

enum pmemu_policy {
	/* The user has chosen none, and pages go beside the CPU that asks. */
	PMEMU_POLICY_DEFAULT,
	/* The user's. Pages go to the nearest of the nodes, or to all in turn. */
	PMEMU_POLICY_NEAREST,
	PMEMU_POLICY_INTERLEAVE,
};

/* What the command would inherit, and how it would be charged. */
struct pmemu_circumstances {
	const struct pmemu_topology *topology;
	cpu_set_t cpus;
	/* Whether the user chose those, beyond any cpuset. */
	bool own_cpus;
	cpu_set_t low_power_cpus;
	enum pmemu_policy policy;
	/* The policy's, or else the cpuset's. */
	u64 memory_nodes;

	/* The routes' offsets are from the calibration, which is cpu_node's. */
	u32 cpu_node;
	const struct pmemu_routes *routes;
	struct pmemu_calibration calibration;
	/* The least that the device has, and 0 if it has none. */
	u32 latency_ns;
	u32 signals;
};

struct pmemu_confinement {
	cpu_set_t cpus;
	bool avoids_low_power;
	/* The nodes whose CPUs are kept, if any others' are given up; else 0. */
	u64 kept_nodes;
	/* Or PMEMU_ANY_NODE. */
	int preferred_node;
	/* Two nodes that are the reason for either of those. */
	u32 confused[2];
	/* The node to calibrate for. */
	u32 cpu_node;
};

void pmemu_confinement_choose(const struct pmemu_circumstances *given,
			      struct pmemu_confinement *choice);

/* One line, or none if the choice changes nothing. */
void pmemu_confinement_describe(const struct pmemu_confinement *choice,
				char *text, size_t size);

#endif
