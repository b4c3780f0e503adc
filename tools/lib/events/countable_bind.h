/* SPDX-License-Identifier: GPL-2.0 */
/* Turns an item into a countable's events and formula. */
#ifndef PMEMU_COUNTABLE_BIND_H
#define PMEMU_COUNTABLE_BIND_H

#include "tools/lib/events/countable.h"

/* countable starts out zeroed, but for a scale of 1. */
int pmemu_countable_bind(struct pmemu_countable *countable,
			 const struct pmemu_catalog *catalog, const char *item,
			 struct pmemu_error *err);

void pmemu_countable_warn(struct pmemu_countable *countable, const char *format,
			  ...) PMEMU_PRINTF(2, 3);

#endif
