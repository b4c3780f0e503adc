/* SPDX-License-Identifier: GPL-2.0 */
/* Which PCL events a CPU can count together. */
#ifndef PMEMUCTL_PCL_VERDICT_H
#define PMEMUCTL_PCL_VERDICT_H

#include "arch/assign.h"
#include "tools/lib/events/countable.h"
#include "tools/pmemuctl/pcl/file.h"

/* PCL_MAX_EVENT_PER_CALL */
#define PMEMU_PCL_MAX_EVENTS 16

enum pmemu_pcl_verdict {
	PMEMU_PCL_OK,
	PMEMU_PCL_UNREADABLE,
	PMEMU_PCL_UNKNOWN,
	PMEMU_PCL_RATE,
	PMEMU_PCL_UNSUPPORTED,
	PMEMU_PCL_NO_COUNTER,
};

/* Ids that fit together. */
struct pmemu_pcl_set {
	const struct pmemu_catalog *catalog;
	/* How many general counters there are, and what the ids put on them. */
	u32 nr_counters;
	struct pmemu_hw_event events[PMEMU_MAX_COUNTERS];
	size_t nr_events;
	/* A mask of the fixed counters in use. */
	u32 fixed;
	/* A mask of 1 << id. */
	u64 ids;
};

struct pmemu_pcl_finding {
	enum pmemu_pcl_verdict verdict;
	/* An earlier line has the same id. */
	bool repeated;
	/* What takes the line's place in the corrected file. */
	int ids[2];
	size_t nr_ids;
};

/* nr_counters is 0 for as many as the CPU has with SMT on. */
int pmemu_pcl_set_init(struct pmemu_pcl_set *set,
		       const struct pmemu_catalog *catalog, u32 nr_counters,
		       struct pmemu_error *err);

/* Returns the verdict, or -1. The set changes only with PMEMU_PCL_OK. */
int pmemu_pcl_set_add(struct pmemu_pcl_set *set, int id,
		      struct pmemu_error *err);

/* Fills an empty set, and one finding for each line. */
int pmemu_pcl_check(const struct pmemu_pcl_file *file,
		    struct pmemu_pcl_set *set,
		    struct pmemu_pcl_finding *findings,
		    struct pmemu_error *err);

#endif
