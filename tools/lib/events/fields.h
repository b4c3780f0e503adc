/* SPDX-License-Identifier: GPL-2.0 */
/* Where the fields of select and filter registers are, under perf's names. */
#ifndef PMEMU_EVENTS_FIELDS_H
#define PMEMU_EVENTS_FIELDS_H

#include "tools/lib/events/cpu_key.h"
#include "tools/lib/events/hw_event.h"

/* The bits of a select that say when it counts, not what. */
#define PMEMU_SELECT_USER BIT(16)
#define PMEMU_SELECT_KERNEL BIT(17)
#define PMEMU_SELECT_PIN BIT(19)
#define PMEMU_SELECT_INTERRUPT BIT(20)
#define PMEMU_SELECT_ENABLE BIT(22)
#define PMEMU_SELECT_CONTROL                                          \
	(PMEMU_SELECT_USER | PMEMU_SELECT_KERNEL | PMEMU_SELECT_PIN | \
	 PMEMU_SELECT_INTERRUPT | PMEMU_SELECT_ENABLE)

struct pmemu_field {
	const char *name;
	/* A value's bits fill these, from the lowest up. */
	u64 mask;
	/* It is on units whose perf name starts so, in these BIT(layout)s. */
	const char *pmu;
	u32 layouts;
	bool in_config1;
	/* The core register that it is the value of, or 0. */
	u32 msr;
};

enum pmemu_layout pmemu_layout_of(const struct pmemu_cpu_key *key);
bool pmemu_layout_is_intel(enum pmemu_layout layout);

/* The fields of the event's unit: NULL gives the first, and the last NULL. */
const struct pmemu_field *pmemu_field_next(const struct pmemu_hw_event *event,
					   const struct pmemu_field *previous);
const struct pmemu_field *pmemu_field_find(const struct pmemu_hw_event *event,
					   const char *name);
/* The bits of config that are in some field. */
u64 pmemu_fields_mask(const struct pmemu_hw_event *event);

u64 pmemu_field_get(const struct pmemu_field *field, u64 word);
/* The value in the field's place, or -1 if it does not fit there. */
int pmemu_field_place(const struct pmemu_field *field, u64 value, u64 *bits,
		      struct pmemu_error *err);

/* Decimal, or hex after 0x. Nothing may follow. */
bool pmemu_parse_u64(const char *text, u64 *value);

/* Sets the fields that terms names, as in "umask=0x21,edge,config1=0x33". */
int pmemu_terms_apply(struct pmemu_hw_event *event, const char *terms,
		      struct pmemu_error *err);

#endif
