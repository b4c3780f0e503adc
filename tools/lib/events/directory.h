/* SPDX-License-Identifier: GPL-2.0 */
/* Where the event files are in a directory that someone checked out or copied. */
#ifndef PMEMU_EVENTS_DIRECTORY_H
#define PMEMU_EVENTS_DIRECTORY_H

#include <limits.h>

#include "tools/lib/events/cpu_key.h"

#define PMEMU_MAPFILE "mapfile.csv"

/* path is "", which nothing opens, if it would be too long. */
const char *pmemu_path_join(char path[PATH_MAX], const char *dir,
			    const char *name);

/* dir, or the tree of event files within it. Returns whether that has a mapfile. */
bool pmemu_event_dir_find_tree(const char *dir, char tree[PATH_MAX]);

/*
 * Where a directory with no mapfile has the CPU's files. Returns NULL, or the CPU
 * whose files they are instead.
 */
const char *pmemu_event_dir_of_cpu(const char *dir,
				   const struct pmemu_cpu_key *key,
				   char path[PATH_MAX]);

/* The CPU that a directory with no mapfile is named after, or NULL. */
const char *pmemu_event_dir_guess_cpu(const char *dir);

#endif
