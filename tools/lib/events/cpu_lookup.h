/* SPDX-License-Identifier: GPL-2.0 */
/* From an event's name or raw code in the config file to a described event. */
#ifndef PMEMU_EVENTS_CPU_LOOKUP_H
#define PMEMU_EVENTS_CPU_LOOKUP_H

#include "arch/x86/description.h"
#include "tools/lib/base/error.h"

struct pmemu_catalog;

struct pmemu_cpu_lookup {
	/* Of the event files, or NULL for the default. */
	const char *dir;
	const struct pmemu_cpu *like;
	/* Private: each is opened when first needed. */
	struct pmemu_catalog *own, *likes;
};

int pmemu_cpu_lookup_find(struct pmemu_cpu_lookup *lookup, const char *text,
			  enum pmemu_core_type type,
			  struct pmemu_described_event *described,
			  struct pmemu_error *err);
void pmemu_cpu_lookup_end(struct pmemu_cpu_lookup *lookup);

#endif
