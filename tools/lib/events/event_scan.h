/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Walks the array of an event file. Building jansson's tree of a server's
 * events takes longer than a look-up may, so objects of plain strings, which is
 * nearly all of them, are cut up here. jansson reads every other value, and
 * explains every fault.
 */
#ifndef PMEMU_EVENT_SCAN_H
#define PMEMU_EVENT_SCAN_H

#include "tools/lib/events/entries.h"

#define PMEMU_MAX_MEMBERS 128

/* Its texts live as long as the list, but for the keys. */
struct pmemu_scanned {
	struct {
		const char *key;
		char *value;
	} members[PMEMU_MAX_MEMBERS];
	size_t count;
	/* Where its JSON starts. */
	const char *source;
	/* Its place in the array, from 1. */
	size_t number;
	/* The array is the member "Events" of an object. */
	bool has_header;
};

typedef int pmemu_scan_visitor(void *context,
			       const struct pmemu_scanned *object,
			       struct pmemu_error *err);

/* path is for messages. */
int pmemu_event_scan(struct pmemu_entry_list *list, const char *text,
		     const char *path, pmemu_scan_visitor *visit, void *context,
		     struct pmemu_error *err);

#endif
