// SPDX-License-Identifier: GPL-2.0
/* Each entry of an event file that loads can be shown and asked for. */
#include "tools/lib/events/json_file.h"

#include "tests/fuzz/fuzz.h"
#include "tools/pmemuctl/events/entry_report.h"

static void use_entries(const struct pmemu_catalog *catalog)
{
	for (size_t i = 0; i < catalog->list->count; i++) {
		const struct pmemu_entry *entry = &catalog->list->entries[i];
		json_t *json = pmemu_entry_json(entry);
		char selector[PMEMU_SELECTOR_SIZE];

		require(json);
		json_decref(json);
		pmemu_entry_selector(entry, selector);
		fuzz_count(catalog, selector);
	}
}

void fuzz(char *text, size_t size)
{
	struct pmemu_catalog catalog = *fuzz_catalog();
	struct pmemu_hw_event core;
	struct pmemu_error err;

	catalog.layout = size % (PMEMU_LAYOUT_ZEN4 + 1);
	catalog.list = &catalog.from_files;
	pmemu_hw_event_init(&core, catalog.layout, NULL);
	if (!pmemu_event_file_parse(&catalog.from_files, text, "events", &core,
				    &err)) {
		pmemu_entries_sort(&catalog.from_files);
		use_entries(&catalog);
	}
	pmemu_entries_free(&catalog.from_files);
}
