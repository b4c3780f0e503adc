/* SPDX-License-Identifier: GPL-2.0 */
/* All that a calibration finds out. A target gets one pair's figures from it. */
#ifndef PMEMU_CALIBRATION_PROFILE_H
#define PMEMU_CALIBRATION_PROFILE_H

#include <jansson.h>

#include "tools/lib/base/error.h"
#include "tools/lib/host/placement.h"
#include "tools/lib/sys/identity.h"

#define PMEMU_PROFILE_FORMAT 1
#define PMEMU_MAX_NODE_PAIRS 1024
/* Noise is in basis points: 100 are one percent. */
#define PMEMU_BP_PER_PERCENT 100
#define PMEMU_NOISE_LIMIT_BP 500

struct pmemu_node_pair {
	u32 cpu_node;
	u32 memory_node;
	u32 dram_latency_ps;
	/* The latency itself unless stalls_counted. */
	u32 stall_per_miss_ps;
	u32 latency_noise_bp;
	u32 stall_noise_bp;
	bool stalls_counted;
	bool huge_pages;
	enum pmemu_core_type core_type;
};

struct pmemu_profile {
	struct pmemu_hardware hardware;
	/* In UTC. */
	char date[sizeof("2026-12-25")];
	u32 interrupt_cost_ns;
	/* 0 unless the CPU is hybrid. */
	u32 e_core_interrupt_cost_ns;
	size_t nr_pairs;
	struct pmemu_node_pair pairs[PMEMU_MAX_NODE_PAIRS];
};

/* NULL, here and below, if it was not measured. */
const struct pmemu_node_pair *pmemu_profile_pair(
	const struct pmemu_profile *profile, u32 cpu_node, u32 memory_node,
	enum pmemu_core_type core_type);

/* From a P-core if there is one. */
const struct pmemu_node_pair *pmemu_profile_exact(
	const struct pmemu_profile *profile, struct pmemu_nodes nodes);

/* That, or else a pair like it. */
const struct pmemu_node_pair *pmemu_profile_find(
	const struct pmemu_profile *profile, struct pmemu_nodes nodes);

/* The same for the CPUs' home memory. */
const struct pmemu_node_pair *pmemu_profile_local_pair(
	const struct pmemu_profile *profile, u32 cpu_node);

/*
 * Adds the pairs and the interrupt costs of older that profile lacks. Pairs with
 * stalls and without do not mix.
 */
void pmemu_profile_merge(struct pmemu_profile *profile,
			 const struct pmemu_profile *older);

struct pmemu_nodes pmemu_node_pair_nodes(const struct pmemu_node_pair *pair);
u32 pmemu_node_pair_noise_bp(const struct pmemu_node_pair *pair);

/*
 * Refuses, with EBADMSG, figures that no memory has. A stall that only noise has
 * put above the latency becomes the latency.
 */
int pmemu_node_pair_vet(struct pmemu_node_pair *pair, struct pmemu_error *err);

/* NULL if memory ran out. */
json_t *pmemu_profile_to_json(const struct pmemu_profile *profile);

/* EPROTONOSUPPORT for a newer format, EBADMSG for any other fault. */
int pmemu_profile_from_json(const json_t *json, struct pmemu_profile *profile,
			    struct pmemu_error *err);

#endif
