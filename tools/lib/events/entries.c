// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/entries.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Takes over value. False if memory ran out. */
static bool keep(struct pmemu_entry_list *list, json_t *value)
{
	if (!list->kept)
		list->kept = json_array();
	return !json_array_append_new(list->kept, value);
}

int pmemu_entries_add(struct pmemu_entry_list *list,
		      const struct pmemu_entry *entry, struct pmemu_error *err)
{
	if (list->count == PMEMU_MAX_ENTRIES)
		return pmemu_fail(err, E2BIG,
				  "one CPU may have %d events at most",
				  PMEMU_MAX_ENTRIES);
	if (list->count == list->capacity) {
		size_t capacity = 2 * list->capacity + 64;
		struct pmemu_entry *grown =
			reallocarray(list->entries, capacity, sizeof(*grown));

		if (!grown)
			return pmemu_fail(err, ENOMEM, "out of memory");
		list->entries = grown;
		list->capacity = capacity;
	}
	if (entry->fields && !keep(list, json_incref(entry->fields)))
		return pmemu_fail(err, ENOMEM, "out of memory");
	list->entries[list->count] = *entry;
	list->entries[list->count].order = list->count;
	list->count++;
	return 0;
}

const char *pmemu_entries_keep(struct pmemu_entry_list *list, const char *text)
{
	json_t *copy = json_string_nocheck(text);

	return keep(list, copy) ? json_string_value(copy) : NULL;
}

void pmemu_entries_free(struct pmemu_entry_list *list)
{
	free(list->entries);
	tdestroy(list->names, free);
	json_decref(list->kept);
	*list = (struct pmemu_entry_list){};
}

static int fold(char c)
{
	return c == ':' ? '.' : toupper((u8)c);
}

int pmemu_name_compare(const char *a, const char *b)
{
	for (; *a && (*a == *b || fold(*a) == fold(*b)); a++)
		b++;
	return fold(*a) - fold(*b);
}

static char *copy_folded(char *to, const char *from)
{
	while (*from)
		*to++ = fold(*from++);
	*to = '\0';
	return to;
}

bool pmemu_name_matches(const char *name, const char *pattern)
{
	char folded[PMEMU_EVENT_NAME_SIZE];
	char glob[PMEMU_EVENT_NAME_SIZE + sizeof("**")] = "*";

	if (strlen(name) >= sizeof(folded) || strlen(pattern) >= sizeof(folded))
		return false;
	copy_folded(folded, name);
	strcpy(copy_folded(glob + 1, pattern), "*");
	return !fnmatch(glob, folded, FNM_NOESCAPE);
}

static int compare_groups(const struct pmemu_hw_event *a,
			  const struct pmemu_hw_event *b)
{
	return pmemu_name_compare(a->name, b->name) ?:
		       strcmp(a->core_type ? a->pmu : "",
			      b->core_type ? b->pmu : "");
}

static int compare_entries(const void *left, const void *right)
{
	const struct pmemu_entry *a = left, *b = right;

	return compare_groups(&a->event, &b->event) ?:
		       (int)a->order - (int)b->order;
}

void pmemu_entries_sort(struct pmemu_entry_list *list)
{
	struct pmemu_entry *all = list->entries;
	size_t end = 0;

	if (list->count)
		qsort(all, list->count, sizeof(*all), compare_entries);
	for (size_t first = 0; first < list->count; first = end) {
		while (end < list->count &&
		       !compare_groups(&all[first].event, &all[end].event))
			end++;
		for (size_t i = first; i < end; i++) {
			all[i].variant = i - first + 1;
			all[i].nr_variants = end - first;
		}
	}
}

static int compare_names(const void *a, const void *b)
{
	return pmemu_name_compare(a, b);
}

bool pmemu_entries_have(struct pmemu_entry_list *list, const char *name)
{
	for (; list->nr_indexed < list->count; list->nr_indexed++) {
		char *copy = strdup(list->entries[list->nr_indexed].event.name);
		char **node = copy ? tsearch(copy, &list->names,
					     compare_names) :
				     NULL;

		if (!node || *node != copy)
			free(copy);
	}
	return tfind(name, &list->names, compare_names);
}

size_t pmemu_entries_find(const struct pmemu_entry_list *list, const char *name,
			  const struct pmemu_entry **first)
{
	const struct pmemu_entry *all = list->entries;
	size_t start = 0, end = list->count;

	while (start < end) {
		size_t middle = start + (end - start) / 2;

		if (pmemu_name_compare(all[middle].event.name, name) < 0)
			start = middle + 1;
		else
			end = middle;
	}
	while (end < list->count &&
	       !pmemu_name_compare(all[end].event.name, name))
		end++;
	if (end > start)
		*first = &all[start];
	return end - start;
}

struct pmemu_entry_text pmemu_entry_advice(const struct pmemu_entry *entry)
{
	static const char phrase[] = "Refer to new event ";
	const char *name = strstr(entry->description ?: "", phrase);
	struct pmemu_entry_text advice = {};

	if (name) {
		name += strlen(phrase);
		snprintf(advice.text, sizeof(advice.text), ": use %.*s",
			 (int)strcspn(name, " "), name);
	}
	return advice;
}

void pmemu_entry_selector(const struct pmemu_entry *entry,
			  char selector[PMEMU_SELECTOR_SIZE])
{
	const struct pmemu_hw_event *event = &entry->event;
	char variant[16] = "";

	if (entry->nr_variants > 1)
		snprintf(variant, sizeof(variant), "#%u", entry->variant);
	if (event->core_type && !strchr(event->name, '/'))
		snprintf(selector, PMEMU_SELECTOR_SIZE, "%s/%s%s/", event->pmu,
			 event->name, variant);
	else
		snprintf(selector, PMEMU_SELECTOR_SIZE, "%s%s", event->name,
			 variant);
}
