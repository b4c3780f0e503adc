/* SPDX-License-Identifier: GPL-2.0 */
/* Events that a user gives by their bits. */
#ifndef PMEMU_EVENTS_RAW_H
#define PMEMU_EVENTS_RAW_H

#include "tools/lib/events/entries.h"

/* A select's value: hex after 0x, or after r as perf has it. */
bool pmemu_raw_parse(const char *text, u64 *select);

/* Whether the list, or some CPU's manual, knows the event's unit. */
bool pmemu_raw_unit_exists(const struct pmemu_entry_list *list,
			   const struct pmemu_hw_event *event);

/* Whether entry is of event's unit and agrees with it in the bits of mask. */
bool pmemu_raw_matches(const struct pmemu_hw_event *event,
		       const struct pmemu_entry *entry, u64 mask);

/*
 * Takes the control bits out of the event's config, and gives it the counters
 * and the extra register of the entries that are most like it.
 */
int pmemu_raw_settle(struct pmemu_hw_event *event,
		     const struct pmemu_entry_list *list,
		     struct pmemu_error *err);

#endif
