// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "tools/lib/events/countable.h"
#include "tools/lib/events/item.h"
#include "tools/lib/events/pcl.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/events/entry_report.h"
#include "tools/pmemuctl/events/events.h"

/* Adds to *array or, if array is NULL, prints. */
static void show_entry(const struct pmemu_entry *entry, bool first,
		       json_t **array)
{
	if (array) {
		pmemu_json_append(array, pmemu_entry_json_in_full(entry));
		return;
	}
	if (!first)
		putchar('\n');
	pmemu_entry_print(stdout, entry);
}

static void show_matches(const struct pmemu_item *item,
			 const struct pmemu_matches *matches, json_t **array)
{
	if (matches->successors)
		complain("note: this CPU has no %s; its successor is %s",
			 item->name, matches->entries[0]->event.name);
	for (size_t i = 0; i < matches->count; i++) {
		const struct pmemu_entry *entry = matches->entries[i];

		if (entry->deprecated)
			complain("warning: %s is deprecated%s",
				 entry->event.name,
				 pmemu_entry_advice(entry).text);
		show_entry(entry, !i, array);
	}
}

static void show_mapping(const struct pmemu_catalog *catalog, int id)
{
	struct pmemu_error err;
	const struct pmemu_pcl_mapping *mapping =
		pmemu_pcl_mapping(id, &catalog->key, &err);

	if (mapping)
		printf("%s (%d) %c %s\n", pmemu_pcl_name(id), id,
		       mapping->caveat ? '~' : '=', mapping->formula);
}

/* For what is no entry's name: shows the events that `stat` would count. */
static int show_countable(const struct pmemu_catalog *catalog, const char *text,
			  json_t **array, struct pmemu_error *err)
{
	struct pmemu_countable *countable = pmemu_countable_new(catalog, text,
								err);
	int id;

	if (!countable)
		return -1;
	if (*countable->warning)
		complain("warning: %s", countable->warning);
	id = pmemu_pcl_find(countable->name);
	if (id >= 0 && !array)
		show_mapping(catalog, id);
	for (size_t i = 0; i < countable->nr_events; i++)
		show_entry(
			&(struct pmemu_entry){ .event = countable->events[i] },
			!i && id < 0, array);
	pmemu_countable_free(countable);
	return 0;
}

static int show_item(const struct pmemu_catalog *catalog, const char *text,
		     json_t **array, struct pmemu_error *err)
{
	struct pmemu_matches matches;
	struct pmemu_item item;

	if (pmemu_item_parse(text, catalog->layout, &item, err))
		return -1;
	if (!item.name || item.terms || item.start.user || item.start.kernel ||
	    item.start.box != PMEMU_ALL_BOXES ||
	    pmemu_item_match(&item, catalog->list, &matches, err))
		return show_countable(catalog, text, array, err);
	show_matches(&item, &matches, array);
	return 0;
}

static int show(const struct arguments *args, struct pmemu_error *err)
{
	struct pmemu_catalog *catalog = open_catalog(args, err);
	json_t *array;
	int status;

	if (!catalog)
		return -1;
	array = json_array();
	status = show_item(catalog, args->operands[0],
			   args->json ? &array : NULL, err);
	if (!status && args->json)
		status = print_json(stdout, json_incref(array), err);
	json_decref(array);
	pmemu_catalog_close(catalog);
	return status;
}

static int check(const struct arguments *args, struct pmemu_error *err)
{
	return require_operands(
		args, 1, 1, "one NAME, such as MEM_LOAD_RETIRED.L3_MISS", err);
}

static const struct cli_option *const options[] = {
	&option_cpu_key,
	&option_events_dir,
	&option_json,
	NULL,
};

const struct command events_show_command = {
	.name = "events show",
	.summary = "Show an event's fields, counters and register value",
	.usage = "[OPTION...] NAME",
	.details = "NAME may be anything that 'pmemuctl stat -e' takes.\n",
	.options = options,
	.operands = OPERANDS_ANYWHERE,
	.check = check,
	.run_offline = show,
};
