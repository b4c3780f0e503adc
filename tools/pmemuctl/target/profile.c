// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/target/profile.h"

#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/table.h"
#include "tools/lib/base/units.h"
#include "tools/lib/binary/symbols.h"

#define UNKNOWN "[unknown]"
/* In the text. JSON has them all. */
#define ROWS_MAX 20

static bool is_wanted;

const struct cli_option option_profile = {
	.name = "profile",
	.help = "say which mappings and functions the delay came from",
	.own_flag = &is_wanted,
};

bool profile_is_wanted(void)
{
	return is_wanted;
}

static double number_at(const json_t *row, const char *key)
{
	return json_number_value(json_object_get(row, key));
}

static void add_to(json_t **row, const char *key, u64 more)
{
	pmemu_json_put(
		row, key,
		pmemu_json_number(
			json_integer_value(json_object_get(*row, key)) + more));
}

/* @rows is an object. @file is NULL for a mapping's row. */
static void add_site(json_t **rows, const char *name, const char *file,
		     const struct pmemu_site_info *site)
{
	json_t *row = json_object(), *known;
	char *key;

	pmemu_json_put(&row, "name", pmemu_json_text(*name ? name : UNKNOWN));
	if (file)
		pmemu_json_put(&row, "file", pmemu_json_text(file));
	key = json_dumps(row, 0);
	known = json_object_get(*rows, key);
	if (known) {
		json_decref(row);
		row = json_incref(known);
	}
	add_to(&row, "delay_ns", site->delay_ns);
	add_to(&row, "samples", site->nr_samples);
	pmemu_json_put(rows, key, row);
	free(key);
}

static int by_delay(const void *first, const void *second)
{
	double a = number_at(*(json_t *const *)first, "delay_ns");
	double b = number_at(*(json_t *const *)second, "delay_ns");

	return (a < b) - (a > b);
}

/* Takes over @rows. */
static json_t *ranked(json_t *rows, u64 whole_ns)
{
	json_t **order = calloc(json_object_size(rows) + 1, sizeof(*order));
	json_t *list = rows && order ? json_array() : NULL, *row;
	size_t count = 0;
	const char *key;

	if (list) {
		json_object_foreach(rows, key, row)
			order[count++] = row;
		qsort(order, count, sizeof(*order), by_delay);
	}
	for (size_t i = 0; i < count; i++) {
		row = json_incref(order[i]);
		pmemu_json_put(&row, "share_pct",
			       json_real(100 * number_at(row, "delay_ns") /
					 (whole_ns ?: 1)));
		pmemu_json_append(&list, row);
	}
	free(order);
	json_decref(rows);
	return list;
}

static int by_code(const void *first, const void *second)
{
	const struct pmemu_site_info *a = first, *b = second;

	return strcmp(a->code, b->code);
}

json_t *profile_of_sites(struct pmemu_site_list *sites, u64 computed_ns)
{
	json_t *mappings = json_object(), *functions = json_object();
	struct pmemu_site_info rest = { .delay_ns = computed_ns };
	struct pmemu_symbols *symbols = NULL;

	if (sites->count)
		qsort(sites->items, sites->count, sizeof(*sites->items),
		      by_code);
	for (size_t i = 0; i < sites->count; i++) {
		const struct pmemu_site_info *site = &sites->items[i];
		bool is_file = *site->code == '/';

		if (!i || by_code(site, site - 1)) {
			pmemu_symbols_close(symbols);
			symbols = is_file ? pmemu_symbols_open(site->code) :
					    NULL;
		}
		add_site(&mappings, site->data, NULL, site);
		if (is_file)
			add_site(&functions,
				 pmemu_symbols_find(symbols, site->offset) ?:
									     "",
				 site->code, site);
		else
			add_site(&functions, site->code, "", site);
		rest.delay_ns = pmemu_excess(rest.delay_ns, site->delay_ns);
	}
	pmemu_symbols_close(symbols);
	/* Each site's part was rounded down. */
	if (rest.delay_ns > sites->count) {
		add_site(&mappings, "", NULL, &rest);
		add_site(&functions, "", "", &rest);
	}
	return json_pack("{soso}", "mappings", ranked(mappings, computed_ns),
			 "functions", ranked(functions, computed_ns));
}

json_t *profile_fetch(struct pmemu_client *client,
		      const struct pmemu_target_info *target,
		      struct pmemu_error *err)
{
	struct pmemu_site_list sites;
	json_t *profile;

	if (!target->profile)
		return json_null();
	if (pmemu_client_list_sites(client, target->selector.id, &sites, err))
		return NULL;
	profile = profile_of_sites(&sites, target->accounts.computed_ns);
	pmemu_site_list_free(&sites);
	if (!profile)
		pmemu_fail(err, ENOMEM, "out of memory");
	return profile;
}

static void print_rows(FILE *out, const json_t *rows, const char *title)
{
	const struct pmemu_heading headings[] = {
		{ "SHARE", 8 },
		{ "DELAY", 9 },
		{ "SAMPLES", 7 },
		{ title, -1 },
		{},
	};
	struct libscols_table *table = pmemu_table_new(headings, "  ");
	size_t count = json_array_size(rows);

	for (size_t i = 0; i < count && i < ROWS_MAX; i++) {
		const json_t *row = json_array_get(rows, i);
		const char *file = pmemu_json_text_at(row, "file");

		pmemu_table_add(
			&table, "%.1f%%\t%s\t%.0f\t%s%s%s",
			number_at(row, "share_pct"),
			pmemu_format_ns(number_at(row, "delay_ns")).text,
			number_at(row, "samples"),
			pmemu_json_text_at(row, "name"), file ? " in " : "",
			file ?: "");
	}
	if (count)
		fputc('\n', out);
	pmemu_table_print(table, out);
	if (count > ROWS_MAX)
		fprintf(out, "  and %zu more, which --json lists\n",
			count - ROWS_MAX);
}

void profile_print(FILE *out, const json_t *profile)
{
	print_rows(out, json_object_get(profile, "mappings"), "MAPPING");
	print_rows(out, json_object_get(profile, "functions"), "FUNCTION");
}
