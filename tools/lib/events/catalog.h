/* SPDX-License-Identifier: GPL-2.0 */
/* The events and metrics that one CPU has, from event files or built in. */
#ifndef PMEMU_EVENTS_CATALOG_H
#define PMEMU_EVENTS_CATALOG_H

#include "tools/lib/events/cpu_key.h"
#include "tools/lib/events/entries.h"

#define PMEMU_EVENTS_DIR "/usr/share/pmemu/events"

struct pmemu_catalog {
	struct pmemu_cpu_key key;
	enum pmemu_layout layout;
	struct pmemu_entry_list from_files;
	struct pmemu_entry_list builtin;
	/* The first of those two, unless it is empty. */
	const struct pmemu_entry_list *list;
	/* Which files are missing and how to get them, or "". */
	char note[1024];
};

/*
 * cpu is a key such as "GenuineIntel-6-55-4", or NULL for this machine. dir is
 * NULL for PMEMU_EVENTS_DIR, which alone may be absent.
 */
struct pmemu_catalog *pmemu_catalog_open(const char *cpu, const char *dir,
					 struct pmemu_error *err);
/* One that reads no file. */
struct pmemu_catalog *pmemu_catalog_builtin(const char *cpu,
					    struct pmemu_error *err);
void pmemu_catalog_close(struct pmemu_catalog *catalog);

#endif
