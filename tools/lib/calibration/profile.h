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
	/* 0 if it was not measured. */
	u32 stream_depth_pct;
	u32 latency_noise_bp;
	u32 stall_noise_bp;
	bool stalls_counted;
	bool huge_pages;
	enum pmemu_core_type core_type;
};

/* The unified model as it was fitted to this CPU, or to a hybrid one's P-cores. */
struct pmemu_fit {
	/* Its gain is 0 if there is no fit. */
	struct pmemu_constants constants;
	/* The node that stood for slower memory. */
	u32 slow_node;
	/* The mean error on kernels that the fit left out, and that of the defaults. */
	u32 error_bp;
	u32 default_error_bp;
};

struct pmemu_profile {
	struct pmemu_hardware hardware;
	/* In UTC. */
	char date[sizeof("2026-12-25")];
	u32 interrupt_cost_ns;
	/* 0 unless the CPU is hybrid. */
	u32 e_core_interrupt_cost_ns;
	struct pmemu_fit fit;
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
 * Adds the fit of older, and the pairs and interrupt costs that profile lacks. Pairs
 * with stalls and without do not mix.
 */
void pmemu_profile_merge(struct pmemu_profile *profile,
			 const struct pmemu_profile *older);

/* For a type of core whose streams were measured so deep, or 0. */
struct pmemu_constants pmemu_fit_constants(const struct pmemu_fit *fit,
					   enum pmemu_core_type type,
					   u32 stream_depth_pct);

struct pmemu_nodes pmemu_node_pair_nodes(const struct pmemu_node_pair *pair);
u32 pmemu_node_pair_noise_bp(const struct pmemu_node_pair *pair);

/*
 * Refuses, with EBADMSG, figures that no memory has. A stall that only noise has
 * put above the latency becomes the latency.
 */
int pmemu_node_pair_vet(struct pmemu_node_pair *pair, struct pmemu_error *err);

/* Both are NULL if memory ran out. */
json_t *pmemu_fit_to_json(const struct pmemu_fit *fit);
json_t *pmemu_profile_to_json(const struct pmemu_profile *profile);

/* EPROTONOSUPPORT for a newer format, EBADMSG for any other fault. */
int pmemu_profile_from_json(const json_t *json, struct pmemu_profile *profile,
			    struct pmemu_error *err);

#endif
