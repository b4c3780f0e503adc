/* SPDX-License-Identifier: GPL-2.0 */
/* Which pairs of nodes to chase, and the routes that follow from those chases. */
#ifndef PMEMU_TRIAL_SURVEY_H
#define PMEMU_TRIAL_SURVEY_H

#include "tools/lib/sys/topology.h"

struct pmemu_routes {
	size_t count;
	struct pmemu_route items[PMEMU_ROUTE_NODES * PMEMU_ROUTE_NODES];
};

struct pmemu_sighting {
	/* What a step took or stalled. 0 if the pair was not chased. */
	u32 step_ps;
	/* The far signals that counted it. */
	u32 signals;
};

struct pmemu_survey {
	struct pmemu_topology topology;
	/* By CPU node, then memory node. */
	struct pmemu_sighting pair[PMEMU_ROUTE_NODES][PMEMU_ROUTE_NODES];
};

/* Keeps the pair's fastest chase, as disturbances only ever add. */
void pmemu_survey_note(struct pmemu_survey *survey, u32 cpu_node,
		       u32 memory_node, struct pmemu_sighting sighting);

/*
 * Whether a chase of this pair would add to those so far: a first, or another of one
 * that may have been disturbed.
 */
bool pmemu_survey_needs(const struct pmemu_survey *survey, u32 cpu_node,
			u32 memory_node);

/*
 * A route for each pair that was chased or is like one that was, with offsets
 * from the given pair. There are none if that pair is neither.
 */
void pmemu_survey_routes(const struct pmemu_survey *survey, u32 cpu_node,
			 u32 memory_node, struct pmemu_routes *routes);

/* NULL if there is none. */
const struct pmemu_route *pmemu_routes_find(const struct pmemu_routes *routes,
					    u32 cpu_node, u32 memory_node);

/* Makes the offsets those from another of the routes; false if there is none. */
bool pmemu_routes_rebase(struct pmemu_routes *routes, u32 cpu_node,
			 u32 memory_node);

#endif
