/* SPDX-License-Identifier: GPL-2.0 */
/* The named events and metrics of one CPU. */
#ifndef PMEMU_EVENTS_ENTRIES_H
#define PMEMU_EVENTS_ENTRIES_H

#include <jansson.h>

#include "tools/lib/base/error.h"
#include "tools/lib/events/hw_event.h"

#define PMEMU_MAX_ENTRIES 50000
#define PMEMU_SELECTOR_SIZE (PMEMU_EVENT_NAME_SIZE + 48)

struct pmemu_entry {
	/* A metric has only its name and unit here. */
	struct pmemu_hw_event event;
	bool is_metric;
	bool deprecated;
	/* Among the entries of its name and core type, from 1. */
	u32 variant;
	u32 nr_variants;
	/* Its place among all the list's entries as they were added. */
	u32 order;

	/* These are NULL where there is none, and live as long as the list. */
	const char *description;
	const char *errata;
	/* A metric's; or an event's, which is then counted by it. */
	const char *formula;
	const char *scale_unit;
	/* The filter register that the file says it depends on. */
	const char *filter;
	/* Why it cannot be counted. */
	const char *obstacle;
	const char *path;
	/* Its object in that file. */
	json_t *fields;
};

/* Returned by value, so that a call can be an argument of printf. */
struct pmemu_entry_text {
	char text[1024];
};

/* Starts out zeroed. */
struct pmemu_entry_list {
	struct pmemu_entry *entries;
	size_t count;
	size_t capacity;
	/* An array of all that the entries point into. */
	json_t *kept;
	/* A tsearch() tree of the names of the first nr_indexed entries. */
	void *names;
	size_t nr_indexed;
};

int pmemu_entries_add(struct pmemu_entry_list *list,
		      const struct pmemu_entry *entry, struct pmemu_error *err);
/* A copy that lives as long as the list. NULL if memory ran out. */
const char *pmemu_entries_keep(struct pmemu_entry_list *list, const char *text);
/* Orders them by name and numbers the variants, which finding relies on. */
void pmemu_entries_sort(struct pmemu_entry_list *list);
void pmemu_entries_free(struct pmemu_entry_list *list);

/* For a list that is still being filled. */
bool pmemu_entries_have(struct pmemu_entry_list *list, const char *name);

/* Returns how many entries from *first on have the name. */
size_t pmemu_entries_find(const struct pmemu_entry_list *list, const char *name,
			  const struct pmemu_entry **first);

/* As strcmp(), but blind to letter case and taking ':' for '.'. */
int pmemu_name_compare(const char *a, const char *b);
/* Whether pattern, which may hold * and ?, is a part of name. As blind. */
bool pmemu_name_matches(const char *name, const char *pattern);

/* To follow "is deprecated": ": use NAME" if the file names one, else "". */
struct pmemu_entry_text pmemu_entry_advice(const struct pmemu_entry *entry);

/* What chooses this entry alone: NAME, NAME#2 or cpu_atom/NAME/. */
void pmemu_entry_selector(const struct pmemu_entry *entry,
			  char selector[PMEMU_SELECTOR_SIZE]);

#endif
