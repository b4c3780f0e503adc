/* SPDX-License-Identifier: GPL-2.0 */
/* The 61 portable events of PCL, the Performance Counter Library. */
#ifndef PMEMU_EVENTS_PCL_H
#define PMEMU_EVENTS_PCL_H

#include "tools/lib/events/cpu_key.h"

#define PMEMU_PCL_NR_IDS 61
#define PMEMU_PCL_FIRST_RATE 56

struct pmemu_pcl_mapping {
	int id;
	/* A mask of enum pmemu_generation. */
	u32 generations;
	/* Over built-in events and other PCL names. */
	const char *formula;
	/* How it differs from what the id means; NULL if it does not. */
	const char *caveat;
};

/* "PCL_CYCLES", which pmemu_countable_new() takes. NULL for no such id. */
const char *pmemu_pcl_name(int id);

/* From a name in any case, or a decimal id. -1 for neither. */
int pmemu_pcl_find(const char *text);

/* The events that a rate is worked out from. Returns how many. */
size_t pmemu_pcl_rate_parts(int id, int parts[2]);

/* Fails unless PCL's events are mapped for the CPU. */
int pmemu_pcl_require(const struct pmemu_cpu_key *key, struct pmemu_error *err);

/* Fails with EOPNOTSUPP if the CPU has no event for the id. */
const struct pmemu_pcl_mapping *pmemu_pcl_mapping(
	int id, const struct pmemu_cpu_key *key, struct pmemu_error *err);

#endif
