/* SPDX-License-Identifier: GPL-2.0 */
/* One item of a list of events as a user types it, and the entries it names. */
#ifndef PMEMU_EVENTS_ITEM_H
#define PMEMU_EVENTS_ITEM_H

#include "tools/lib/events/catalog.h"

#define PMEMU_MAX_VARIANTS 128

/* Its pointers lead into itself, so it cannot be copied. */
struct pmemu_item {
	/* Only its unit, box and privilege are set. */
	struct pmemu_hw_event start;
	/* It has the form unit/.../. */
	bool has_unit;
	/* NULL where there is none. */
	const char *name;
	const char *terms;
	/* From NAME#2, else 0. */
	u32 variant;
	char text[2 * PMEMU_SPELLING_SIZE];
};

struct pmemu_matches {
	const struct pmemu_entry *entries[PMEMU_MAX_VARIANTS];
	size_t count;
	/* The CPU lacks the name, and these have taken its place. */
	bool successors;
};

int pmemu_item_parse(const char *text, enum pmemu_layout layout,
		     struct pmemu_item *item, struct pmemu_error *err);

/* For an item with a name. ENOENT if no entry of the list answers to it. */
int pmemu_item_match(const struct pmemu_item *item,
		     const struct pmemu_entry_list *list,
		     struct pmemu_matches *matches, struct pmemu_error *err);

/* Adds to an ENOENT what may have been meant, and what files are missing. */
int pmemu_item_advise(const struct pmemu_item *item,
		      const struct pmemu_catalog *catalog,
		      struct pmemu_error *err);

#endif
