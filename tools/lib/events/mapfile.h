/* SPDX-License-Identifier: GPL-2.0 */
/* mapfile.csv, which says which event files belong to which CPU. */
#ifndef PMEMU_EVENTS_MAPFILE_H
#define PMEMU_EVENTS_MAPFILE_H

#include "tools/lib/events/cpu_key.h"

#define PMEMU_MAPFILE_MAX_BYTES (1 << 20)
#define PMEMU_MAPFILE_MAX_ROWS 32

struct pmemu_map_row {
	/* Of a file or a directory, from the mapfile's own directory. */
	const char *path;
	/* Intel lists these for many CPUs, and many copies leave them out. */
	bool experimental;
	/* Intel's metrics, in a form of its own. */
	bool metrics;
	/* On a hybrid CPU's rows; else 0 and "". */
	u32 core_type;
	u32 native_model;
	const char *role;
};

struct pmemu_map {
	struct pmemu_map_row rows[PMEMU_MAPFILE_MAX_ROWS];
	size_t count;
	/* The type of a row of the CPU's that pmemu does not know, or NULL. */
	const char *unknown_type;
	/* The key of the first row, of any CPU, that passes part; or NULL. */
	const char *first_key;
};

/* Whether a mapfile's row with this key or pattern would be the CPU's. */
bool pmemu_mapfile_matches(const char *pattern,
			   const struct pmemu_cpu_key *key);

/*
 * Finds the rows that give the CPU's events. It cuts text up, and the rows
 * point into it. path is for messages. Unless part is NULL, only rows within
 * that directory are taken.
 */
int pmemu_mapfile_parse(char *text, const char *path, const char *part,
			const struct pmemu_cpu_key *key, struct pmemu_map *map,
			struct pmemu_error *err);

#endif
