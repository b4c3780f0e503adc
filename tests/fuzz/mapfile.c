// SPDX-License-Identifier: GPL-2.0
/* A mapfile gives rows with paths, or an error with its name. */
#include "tools/lib/events/mapfile.h"

#include <string.h>

#include "tests/fuzz/fuzz.h"

void fuzz(char *text, size_t size)
{
	struct pmemu_cpu_key key = fuzz_catalog()->key;
	struct pmemu_error err;
	struct pmemu_map map;

	key.has_stepping = size % 4;
	if (pmemu_mapfile_parse(text, "mapfile", size % 3 ? NULL : "A", &key,
				&map, &err)) {
		require(!strncmp(err.message, "mapfile", strlen("mapfile")));
		return;
	}
	for (size_t i = 0; i < map.count; i++)
		require(*map.rows[i].path && *map.rows[i].path != '/');
}
