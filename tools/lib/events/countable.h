/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A countable is what a user asks to have counted: an event, a metric or a PCL
 * id. It is some hardware events, and a formula over their counts.
 */
#ifndef PMEMU_EVENTS_COUNTABLE_H
#define PMEMU_EVENTS_COUNTABLE_H

#include <stddef.h>

#include "tools/lib/events/catalog.h"
#include "tools/lib/formula/formula.h"

#define PMEMU_COUNTABLE_MAX_EVENTS 128

struct pmemu_countable {
	char name[PMEMU_EVENT_NAME_SIZE];
	/* Distinct. A name that two core types have gives one event for each. */
	struct pmemu_hw_event events[PMEMU_COUNTABLE_MAX_EVENTS];
	size_t nr_events;
	/* From ScaleUnit, else 1 and "". */
	double scale;
	char scale_unit[32];
	/* The value is the plain sum of the counts, times scale. */
	bool is_sum;
	/* A PCL mapping that is only near to what the id means. */
	bool approximate;
	/* To tell the user (deprecated, a successor, how approximate), or "". */
	char warning[512];
	struct pmemu_formula *formula;
};

/*
 * Cuts the first item off a comma-separated list, in place, and moves *list
 * on. Commas inside "pmu/.../" stay. NULL at the end.
 */
char *pmemu_event_list_next(char **list);

/*
 * item is NAME, NAME#VARIANT, a metric, PCL_NAME, a PCL id, a raw code
 * (0x5305a3, r5305a3) or pmu/term,.../, and may end in :u or :k.
 * err->code is ENOENT for an unknown name.
 */
struct pmemu_countable *pmemu_countable_new(const struct pmemu_catalog *catalog,
					    const char *item,
					    struct pmemu_error *err);
void pmemu_countable_free(struct pmemu_countable *countable);

/* Scaled. NAN where it divides by zero or overflows. */
double pmemu_countable_value(const struct pmemu_countable *countable,
			     const struct pmemu_event_counts *counts);

/*
 * For an item that must be one event of a general counter of the core.
 * core_type picks among a hybrid CPU's, and is 0 elsewhere.
 */
int pmemu_core_event_find(const struct pmemu_catalog *catalog, const char *item,
			  u32 core_type, struct pmemu_hw_event *event,
			  struct pmemu_error *err);

#endif
