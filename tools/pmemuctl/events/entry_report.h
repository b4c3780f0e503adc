/* SPDX-License-Identifier: GPL-2.0 */
/* An event or a metric, for people and as JSON. */
#ifndef PMEMUCTL_EVENTS_ENTRY_REPORT_H
#define PMEMUCTL_EVENTS_ENTRY_REPORT_H

#include <stdio.h>

#include "tools/lib/base/json.h"
#include "tools/lib/events/entries.h"

/* Its encoding, counters, scale and formula, on one line. */
struct pmemu_entry_text pmemu_entry_summary(const struct pmemu_entry *entry);

void pmemu_entry_print_line(FILE *out, const struct pmemu_entry *entry);
void pmemu_entry_print(FILE *out, const struct pmemu_entry *entry);

json_t *pmemu_entry_json(const struct pmemu_entry *entry);
/* With all the fields that its file gives it. */
json_t *pmemu_entry_json_in_full(const struct pmemu_entry *entry);

#endif
