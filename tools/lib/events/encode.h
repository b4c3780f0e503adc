/* SPDX-License-Identifier: GPL-2.0 */
/* From an entry's keys to an event's registers and counters. */
#ifndef PMEMU_EVENTS_ENCODE_H
#define PMEMU_EVENTS_ENCODE_H

#include "tools/lib/events/record.h"

/* Fills in an event that has its unit: all but the filters. */
int pmemu_encode_event(const struct event_record *record,
		       struct pmemu_hw_event *event, struct pmemu_error *err);

/* Fails for a filter that is not understood, in a record that may be sound. */
int pmemu_encode_filter(const struct event_record *record,
			struct pmemu_hw_event *event, struct pmemu_error *err);

#endif
