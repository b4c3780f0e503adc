// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/countable.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/events/countable_bind.h"
#include "tools/lib/base/text_file.h"

char *pmemu_event_list_next(char **list)
{
	char *item = *list, *end = item;
	bool in_slashes = false;

	if (!item)
		return NULL;
	for (; *end && (in_slashes || *end != ','); end++)
		in_slashes ^= *end == '/';
	*list = *end ? end + 1 : NULL;
	*end = '\0';
	return pmemu_trim(item);
}

void pmemu_countable_warn(struct pmemu_countable *countable, const char *format,
			  ...)
{
	char *all = countable->warning, text[sizeof(countable->warning)];
	size_t length = strlen(all);
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (!strstr(all, text))
		snprintf(all + length, sizeof(text) - length, "%s%s",
			 length ? "; " : "", text);
}

static void renumber(struct pmemu_formula *node, const u32 *places)
{
	if (node->op == PMEMU_FORMULA_COUNT)
		node->event = places[node->event];
	for (size_t i = 0; i < ARRAY_SIZE(node->arg) && node->arg[i]; i++)
		renumber(node->arg[i], places);
}

/* has_event() leaves events behind that it only asked about. */
static void drop_unused(struct pmemu_countable *countable, const u32 *uses)
{
	u32 places[PMEMU_COUNTABLE_MAX_EVENTS] = {}, kept = 0;

	for (size_t i = 0; i < countable->nr_events; i++) {
		places[i] = kept;
		if (uses[i])
			countable->events[kept++] = countable->events[i];
	}
	countable->nr_events = kept;
	renumber(countable->formula, places);
}

struct pmemu_countable *pmemu_countable_new(const struct pmemu_catalog *catalog,
					    const char *item,
					    struct pmemu_error *err)
{
	struct pmemu_countable *countable = calloc(1, sizeof(*countable));
	u32 uses[PMEMU_COUNTABLE_MAX_EVENTS] = {};

	if (!countable) {
		pmemu_fail(err, ENOMEM, "out of memory");
		return NULL;
	}
	countable->scale = 1;
	snprintf(countable->name, sizeof(countable->name), "%s", item);
	if (pmemu_countable_bind(countable, catalog, item, err)) {
		free(countable);
		return NULL;
	}
	countable->is_sum = pmemu_formula_uses(countable->formula, uses);
	drop_unused(countable, uses);
	return countable;
}

void pmemu_countable_free(struct pmemu_countable *countable)
{
	if (countable)
		pmemu_formula_free(countable->formula);
	free(countable);
}

double pmemu_countable_value(const struct pmemu_countable *countable,
			     const struct pmemu_event_counts *counts)
{
	double value = countable->scale *
		       pmemu_formula_value(countable->formula, counts);

	return isfinite(value) ? value : NAN;
}

static int pick_core_event(const struct pmemu_countable *countable,
			   u32 core_type, struct pmemu_hw_event *event,
			   struct pmemu_error *err)
{
	size_t found = 0;

	for (size_t i = 0; i < countable->nr_events; i++) {
		const struct pmemu_hw_event *next = &countable->events[i];

		if (core_type && next->core_type &&
		    next->core_type != core_type)
			continue;
		*event = *next;
		found++;
	}
	if (!found && countable->is_sum)
		return pmemu_fail(err, ENOENT,
				  "cores of type %#x have no event %s",
				  core_type, countable->name);
	if (found != 1 || !countable->is_sum)
		return pmemu_fail(
			err, EINVAL,
			"%s is not one event; 'pmemuctl events show' tells what it is made of",
			countable->name);
	if (!pmemu_hw_event_is_core(event) ||
	    event->kind != PMEMU_COUNTER_GENERAL)
		return pmemu_fail(
			err, EINVAL,
			"%s is no event of the core's general counters; take one that is",
			countable->name);
	return 0;
}

int pmemu_core_event_find(const struct pmemu_catalog *catalog, const char *item,
			  u32 core_type, struct pmemu_hw_event *event,
			  struct pmemu_error *warning, struct pmemu_error *err)
{
	struct pmemu_countable *countable = pmemu_countable_new(catalog, item,
								err);
	int status;

	if (!countable)
		return -1;
	status = pick_core_event(countable, core_type, event, err);
	if (warning)
		pmemu_fail(warning, 0, "%s", countable->warning);
	pmemu_countable_free(countable);
	return status;
}
