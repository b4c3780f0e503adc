// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/events/entry_report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text.h"
#include "tools/lib/events/fields.h"

#define ROW "  %-14s "

struct counters_text {
	char text[128];
};

static struct counters_text mask_text(u32 mask)
{
	struct counters_text list = { "any" };
	char *end = list.text;

	for (u32 i = 0; mask != PMEMU_ALL_COUNTERS && i < 32; i++)
		if (mask & BIT(i))
			end += sprintf(end, "%s%u", end > list.text ? "," : "",
				       i);
	return list;
}

static struct counters_text counters_text(const struct pmemu_hw_event *event)
{
	struct counters_text counters = mask_text(event->counters);

	if (event->kind == PMEMU_COUNTER_FREE_RUNNING)
		sprintf(counters.text, "free-running counter %u", event->fixed);
	else if (event->kind == PMEMU_COUNTER_FIXED)
		sprintf(counters.text, "fixed counter %u", event->fixed);
	return counters;
}

/* Of the event as it is counted. */
static struct pmemu_entry_text spelling_of(const struct pmemu_entry *entry)
{
	struct pmemu_hw_event event = entry->event;
	struct pmemu_entry_text spelling = {};

	pmemu_hw_event_open_filter(&event);
	if (!entry->is_metric && !entry->obstacle)
		pmemu_hw_event_spell(&event, spelling.text);
	return spelling;
}

struct pmemu_entry_text pmemu_entry_summary(const struct pmemu_entry *entry)
{
	const struct pmemu_hw_event *event = &entry->event;
	struct pmemu_entry_text summary = {};
	FILE *out = fmemopen(summary.text, sizeof(summary.text) - 1, "w");

	if (!out)
		return summary;
	fputs(entry->is_metric ? "metric" : event->unit, out);
	if (!entry->is_metric)
		fprintf(out, " 0x%" PRIx64, event->config);
	if (event->config1)
		fprintf(out, ", config1 0x%" PRIx64, event->config1);
	if (event->extra_msr)
		fprintf(out, " in MSR %#x", event->extra_msr);
	if (!entry->is_metric)
		fprintf(out, ", counters %s", counters_text(event).text);
	if (event->counters_smt_off != event->counters)
		fprintf(out, " (SMT off: %s)",
			mask_text(event->counters_smt_off).text);
	if (event->taken_alone)
		fputs(", alone", out);
	if (entry->scale_unit)
		fprintf(out, ", scale %s", entry->scale_unit);
	if (entry->formula)
		fprintf(out, ", formula %s", entry->formula);
	fclose(out);
	return summary;
}

void pmemu_entry_print_line(FILE *out, const struct pmemu_entry *entry)
{
	char selector[PMEMU_SELECTOR_SIZE], config[24] = "";

	pmemu_entry_selector(entry, selector);
	if (!entry->is_metric)
		sprintf(config, "0x%" PRIx64, entry->event.config);
	pmemu_print_line(out, "%-48s %-6s %-10s %s%s", selector,
			 entry->is_metric ? "metric" : entry->event.unit,
			 config, entry->deprecated ? "[deprecated] " : "",
			 entry->description ?: "");
}

static void print_row(FILE *out, const char *label, const char *text)
{
	if (text && *text)
		pmemu_print_line(out, ROW "%s", label, text);
}

/* 0 for an event that no select register holds. */
static u64 select_value(const struct pmemu_hw_event *event)
{
	u64 modes = (event->user || !event->kernel ? PMEMU_SELECT_USER : 0) |
		    (event->kernel ? PMEMU_SELECT_KERNEL : 0);

	if (event->kind != PMEMU_COUNTER_GENERAL)
		return 0;
	if (pmemu_hw_event_is_core(event))
		return event->config | modes | PMEMU_SELECT_ENABLE;
	/* From Sapphire Rapids on, a server's boxes have no enable bit. */
	return event->layout == PMEMU_LAYOUT_SPR ?
		       0 :
		       event->config | PMEMU_SELECT_ENABLE;
}

static void print_registers(FILE *out, const struct pmemu_hw_event *event)
{
	bool is_core = pmemu_hw_event_is_core(event);
	u64 select = select_value(event);

	fprintf(out, ROW "0x%" PRIx64 "%s\n", "config", event->config,
		event->kind == PMEMU_COUNTER_GENERAL ?
			"" :
			" (no select register takes it)");
	if (select)
		fprintf(out, ROW "0x%" PRIx64 " (enabled%s%s)\n", "register",
			select,
			is_core && select & PMEMU_SELECT_USER ? ", user mode" :
								"",
			is_core && select & PMEMU_SELECT_KERNEL ?
				", kernel mode" :
				"");
	if (event->extra_msr)
		fprintf(out, ROW "0x%" PRIx64 " in MSR %#x\n", "extra value",
			event->config1, event->extra_msr);
	else if (event->config1)
		fprintf(out, ROW "filter 0 = 0x%x, filter 1 = 0x%x\n",
			"filters", (u32)event->config1,
			(u32)(event->config1 >> 32));
	if (event->second_msr)
		fprintf(out, ROW "config 0x%" PRIx64 " with MSR %#x\n", "or",
			event->second_config, event->second_msr);
	fprintf(out, ROW "%s", "counters", counters_text(event).text);
	if (event->counters_smt_off != event->counters)
		fprintf(out, "; with SMT off %s",
			mask_text(event->counters_smt_off).text);
	fputs(event->taken_alone ? "; no other general counter may run\n" :
				   "\n",
	      out);
}

static void print_fields(FILE *out, const struct pmemu_entry *entry)
{
	const char *key;
	json_t *value;

	if (entry->path)
		pmemu_print_line(out, "  In %s:", entry->path);
	json_object_foreach(entry->fields, key, value) {
		const char *text = json_string_value(value);
		char *dump = text ? NULL : json_dumps(value, JSON_ENCODE_ANY);

		if (!text || !entry->description ||
		    strcmp(text, entry->description))
			pmemu_print_line(out, "    %-18s %s", key,
					 text	      ?:
						 dump ?:
							"");
		free(dump);
	}
}

void pmemu_entry_print(FILE *out, const struct pmemu_entry *entry)
{
	const struct pmemu_hw_event *event = &entry->event;
	char selector[PMEMU_SELECTOR_SIZE];

	pmemu_entry_selector(entry, selector);
	pmemu_print_line(out, "%s%s", selector,
			 entry->deprecated ? " (deprecated)" : "");
	print_row(out, "description", entry->description);
	if (entry->nr_variants > 1)
		fprintf(out, ROW "%u of %u\n", "variant", entry->variant,
			entry->nr_variants);
	print_row(out, "unit", entry->is_metric ? "metric" : event->unit);
	if (!entry->is_metric) {
		print_registers(out, event);
		print_row(out, "errata", entry->errata);
	}
	print_row(out, "depends on", entry->filter);
	print_row(out, "formula", entry->formula);
	print_row(out, "scale", entry->scale_unit);
	print_row(out, "perf", spelling_of(entry).text);
	print_row(out, "not countable", entry->obstacle);
	print_fields(out, entry);
}

static json_t *mask_json(u32 mask)
{
	json_t *counters;

	if (mask == PMEMU_ALL_COUNTERS)
		return json_null();
	counters = json_array();
	for (u32 i = 0; i < 32; i++)
		if (mask & BIT(i))
			pmemu_json_append(&counters, json_integer(i));
	return counters;
}

static json_t *add_encoding(json_t *json, const struct pmemu_entry *entry)
{
	const struct pmemu_hw_event *event = &entry->event;
	const struct {
		const char *key;
		json_t *value;
	} members[] = {
		{ "config1", pmemu_json_hex_or_null(event->config1) },
		{ "extra_msr", pmemu_json_hex_or_null(event->extra_msr) },
		{ "second_config",
		  pmemu_json_hex_or_null(event->second_config) },
		{ "second_msr", pmemu_json_hex_or_null(event->second_msr) },
		{ "register", pmemu_json_hex_or_null(select_value(event)) },
		{ "counters", mask_json(event->counters) },
		{ "counters_smt_off", mask_json(event->counters_smt_off) },
		{ "fixed_counter", event->kind == PMEMU_COUNTER_FIXED ?
					   json_integer(event->fixed) :
					   json_null() },
		{ "taken_alone", json_boolean(event->taken_alone) },
		{ "errata", pmemu_json_text(entry->errata) },
		{ "perf", pmemu_json_text(spelling_of(entry).text) },
		{ "obstacle", pmemu_json_text(entry->obstacle) },
	};

	for (size_t i = 0; i < ARRAY_SIZE(members); i++)
		pmemu_json_put(&json, members[i].key, members[i].value);
	return json;
}

json_t *pmemu_entry_json(const struct pmemu_entry *entry)
{
	const struct pmemu_hw_event *event = &entry->event;
	char selector[PMEMU_SELECTOR_SIZE];
	json_t *json;

	pmemu_entry_selector(entry, selector);
	json = json_pack(
		"{so so so so so so si sb so so so}", "name",
		pmemu_json_text(event->name), "unit",
		pmemu_json_text(entry->is_metric ? "metric" : event->unit),
		"config",
		entry->is_metric ? json_null() : pmemu_json_hex(event->config),
		"selector", pmemu_json_text(selector), "pmu",
		pmemu_json_text(event->pmu), "core_type",
		pmemu_json_hex_or_null(event->core_type), "variant",
		(int)(entry->variant ?: 1), "deprecated", entry->deprecated,
		"description", pmemu_json_text(entry->description), "formula",
		pmemu_json_text(entry->formula), "scale_unit",
		pmemu_json_text(entry->scale_unit));
	return entry->is_metric ? json : add_encoding(json, entry);
}

json_t *pmemu_entry_json_in_full(const struct pmemu_entry *entry)
{
	json_t *json = pmemu_entry_json(entry);

	pmemu_json_put(&json, "file", pmemu_json_text(entry->path));
	pmemu_json_put(&json, "fields",
		       json_incref(entry->fields) ?: json_object());
	return json;
}
