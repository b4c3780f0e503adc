/* SPDX-License-Identifier: GPL-2.0 */
/* One JSON file of events, in Intel's dialect or that of Linux and FreeBSD. */
#ifndef PMEMU_EVENTS_JSON_FILE_H
#define PMEMU_EVENTS_JSON_FILE_H

#include "tools/lib/events/entries.h"

#define PMEMU_EVENT_FILE_MAX_BYTES (16 << 20)

/*
 * Adds the entries in text; path is for messages. An entry that names no unit
 * starts out as a copy of core.
 */
int pmemu_event_file_parse(struct pmemu_entry_list *list, const char *text,
			   const char *path, const struct pmemu_hw_event *core,
			   struct pmemu_error *err);

#endif
