// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/item.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/suggest.h"
#include "tools/lib/base/text_file.h"
#include "tools/lib/events/fields.h"

#define MAX_BOX 1023
#define MAX_SLIP 3

/* Beginnings of names that Intel changed between Haswell and Skylake. */
static const struct {
	const char *old, *new;
} renamed[] = {
	{ "CYCLE_ACTIVITY.STALLS_L2_PENDING", "CYCLE_ACTIVITY.STALLS_L2_MISS" },
	{ "CYCLE_ACTIVITY.CYCLES_L2_PENDING", "CYCLE_ACTIVITY.CYCLES_L2_MISS" },
	{ "CYCLE_ACTIVITY.STALLS_L1D_PENDING",
	  "CYCLE_ACTIVITY.STALLS_L1D_MISS" },
	{ "CYCLE_ACTIVITY.CYCLES_L1D_PENDING",
	  "CYCLE_ACTIVITY.CYCLES_L1D_MISS" },
	{ "CYCLE_ACTIVITY.STALLS_LDM_PENDING",
	  "CYCLE_ACTIVITY.STALLS_MEM_ANY" },
	{ "CYCLE_ACTIVITY.CYCLES_LDM_PENDING",
	  "CYCLE_ACTIVITY.CYCLES_MEM_ANY" },
	{ "CYCLE_ACTIVITY.CYCLES_NO_EXECUTE", "CYCLE_ACTIVITY.STALLS_TOTAL" },
	{ "MEM_LOAD_UOPS_", "MEM_LOAD_" },
	{ "MEM_UOPS_RETIRED.", "MEM_INST_RETIRED." },
};

static bool take_modifiers(const char *text, struct pmemu_hw_event *event)
{
	if (!*text || text[strspn(text, "ukUK")])
		return false;
	event->user = strpbrk(text, "uU");
	event->kernel = strpbrk(text, "kK");
	return true;
}

static int take_name(struct pmemu_item *item, char *name,
		     struct pmemu_error *err)
{
	char *variant = strrchr(name, '#');
	u64 number;

	item->name = name;
	if (!variant)
		return 0;
	if (!pmemu_parse_u64(variant + 1, &number) || !number ||
	    number > PMEMU_MAX_VARIANTS)
		return pmemu_fail(
			err, EINVAL,
			"'%s' should end in the number of a variant, as in NAME#2",
			name);
	item->variant = number;
	*variant = '\0';
	return 0;
}

static void take_unit(struct pmemu_item *item, char *unit)
{
	const struct pmemu_hw_event before = item->start;
	char *suffix = strrchr(unit, '_');
	u64 box;
	bool has_box = suffix && pmemu_parse_u64(suffix + 1, &box) &&
		       box <= MAX_BOX;

	if (has_box)
		*suffix = '\0';
	pmemu_hw_event_init(&item->start, before.layout, unit);
	item->start.user = before.user;
	item->start.kernel = before.kernel;
	if (has_box)
		item->start.box = box;
	item->has_unit = true;
}

/* Some names have a '=' in them, but only after a ':' or a '.'. */
static bool is_name(const struct pmemu_item *item, const char *term)
{
	char mark = term[strcspn(term, "=.:")];

	return mark ? mark != '=' : !pmemu_field_find(&item->start, term);
}

static int parse_spelling(struct pmemu_item *item, char *rest,
			  struct pmemu_error *err)
{
	char *unit = strsep(&rest, "/"), *terms = strsep(&rest, "/");
	size_t first_length = strcspn(terms, ",");
	char first[sizeof(item->text)];

	unit = pmemu_trim(unit);
	if (!rest || !*unit || !*terms)
		return pmemu_fail(
			err, EINVAL,
			"write a unit's fields between two slashes, as in cha/event=0x35,umask=0x21/");
	if (*rest && !take_modifiers(rest + (*rest == ':'), &item->start))
		return pmemu_fail(
			err, EINVAL,
			"only u and k may follow the last slash, not '%s'",
			rest);
	/* perf's metrics also write NAME/cmask=1/. */
	if (strpbrk(unit, ".:") || !strncasecmp(unit, "UNC_", strlen("UNC_"))) {
		item->terms = terms;
		return take_name(item, unit, err);
	}
	take_unit(item, unit);
	snprintf(first, sizeof(first), "%.*s", (int)first_length, terms);
	if (is_name(item, pmemu_trim(first)) &&
	    take_name(item, pmemu_trim(strsep(&terms, ",")), err))
		return -1;
	item->terms = terms;
	return 0;
}

int pmemu_item_parse(const char *text, enum pmemu_layout layout,
		     struct pmemu_item *item, struct pmemu_error *err)
{
	char *copy, *colon;

	*item = (struct pmemu_item){};
	pmemu_hw_event_init(&item->start, layout, NULL);
	if (!memccpy(item->text, text, '\0', sizeof(item->text)))
		return pmemu_fail(err, E2BIG,
				  "'%.32s...' is longer than %zu characters",
				  text, sizeof(item->text) - 1);
	copy = pmemu_trim(item->text);
	if (!*copy)
		return pmemu_fail(err, EINVAL, "an event's name is empty");
	if (strchr(copy, '/'))
		return parse_spelling(item, copy, err) ?
			       pmemu_error_prefix(err, "%s: ", text) :
			       0;
	colon = strrchr(copy, ':');
	if (colon && take_modifiers(colon + 1, &item->start))
		*colon = '\0';
	return take_name(item, copy, err);
}

static bool is_of_unit(const struct pmemu_item *item,
		       const struct pmemu_hw_event *event)
{
	if (!item->has_unit || !strcmp(item->start.pmu, event->pmu))
		return true;
	return !strcmp(item->start.pmu, "cpu") && pmemu_hw_event_is_core(event);
}

static int collect(const struct pmemu_item *item, const char *name,
		   const struct pmemu_entry_list *list,
		   struct pmemu_matches *matches, struct pmemu_error *err)
{
	const struct pmemu_entry *entry;
	size_t count = pmemu_entries_find(list, name, &entry);

	if (count > PMEMU_MAX_VARIANTS)
		return pmemu_fail(err, E2BIG, "%s has more than %d variants",
				  name, PMEMU_MAX_VARIANTS);
	for (size_t i = 0; i < count; i++)
		if (is_of_unit(item, &entry[i].event) &&
		    (!item->variant || item->variant == entry[i].variant))
			matches->entries[matches->count++] = &entry[i];
	if (count && !matches->count)
		return pmemu_fail(
			err, EINVAL,
			"%s has no such %s; 'pmemuctl events show %s' shows those it has",
			name, item->variant ? "variant" : "unit", name);
	return 0;
}

int pmemu_item_match(const struct pmemu_item *item,
		     const struct pmemu_entry_list *list,
		     struct pmemu_matches *matches, struct pmemu_error *err)
{
	char name[sizeof(item->text) + PMEMU_EVENT_NAME_SIZE];

	*matches = (struct pmemu_matches){};
	if (collect(item, item->name, list, matches, err))
		return -1;
	for (size_t i = 0; !matches->count && i < ARRAY_SIZE(renamed); i++) {
		int length = strlen(renamed[i].old);

		snprintf(name, sizeof(name), "%.*s", length, item->name);
		if (pmemu_name_compare(name, renamed[i].old))
			continue;
		snprintf(name, sizeof(name), "%s%s", renamed[i].new,
			 item->name + length);
		if (collect(item, name, list, matches, err))
			return -1;
		matches->successors = matches->count;
	}
	if (!matches->count)
		return pmemu_fail(err, ENOENT, "there is no event '%s'%s%s",
				  item->name, item->has_unit ? " in " : "",
				  item->has_unit ? item->start.unit : "");
	return 0;
}

/* Comparing with thousands of names takes long, so only like lengths are. */
static const char *nearest(const struct pmemu_entry_list *list,
			   const char *name)
{
	const char **names = calloc(list->count + 1, sizeof(*names)), *guess;
	int length = strlen(name);
	size_t count = 0;

	if (!names)
		return NULL;
	for (size_t i = 0; i < list->count; i++)
		if (abs((int)strlen(list->entries[i].event.name) - length) <=
		    MAX_SLIP)
			names[count++] = list->entries[i].event.name;
	guess = pmemu_suggest(name, names, count);
	free(names);
	return guess;
}

int pmemu_item_advise(const struct pmemu_item *item,
		      const struct pmemu_catalog *catalog,
		      struct pmemu_error *err)
{
	const char *guess = nearest(catalog->list, item->name);

	pmemu_error_append(err, " on %s; ", catalog->key.text);
	if (strchr(item->name, '='))
		pmemu_error_append(err,
				   "write fields as in cpu/NAME,cmask=1/.");
	else if (guess)
		pmemu_error_append(err, "did you mean %s?", guess);
	else
		pmemu_error_append(err,
				   "'pmemuctl events list PATTERN' searches.");
	return *catalog->note ? pmemu_error_append(err, " %s", catalog->note) :
				-1;
}
