// SPDX-License-Identifier: GPL-2.0
/* A row for each run. Each says where it came from, so files can be joined. */
#include <stdlib.h>
#include <string.h>

#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/sweep/sweep.h"

struct pmemu_columns sweep_columns(const struct sweep_options *options)
{
	const char *metrics[PMEMU_MAX_METRICS +
			    1] = {},
			    *parameters[PMEMU_MAX_PARAMETERS + 1] = {};

	for (size_t i = 0; i < options->nr_metrics; i++)
		metrics[i] = options->metrics[i].name;
	for (size_t i = 0; i < options->nr_parameters; i++)
		parameters[i] = options->parameters[i].name;
	return pmemu_columns_list(metrics, parameters);
}

static void replace_all(char *text, char old, char new)
{
	while ((text = strchr(text, old)))
		*text = new;
}

static void put_list(FILE *out, enum pmemu_cell_type type, const json_t *list)
{
	char cell[BUFSIZ] = "";
	const json_t *item;
	size_t i;

	json_array_foreach(list, i, item)
		snprintf(cell + strlen(cell), sizeof(cell) - strlen(cell),
			 "%s%s", i ? pmemu_cell_separator(type) : "",
			 json_string_value(item) ?: "");
	if (type == PMEMU_CELL_FIGURE_NAMES)
		replace_all(cell, '_', ' ');
	print_csv_text(out, cell);
}

static void put_cell(FILE *out, const struct pmemu_column *column,
		     const json_t *record)
{
	enum pmemu_cell_type type = column->type;
	const char *group = type == PMEMU_CELL_METRIC	 ? "metrics" :
			    type == PMEMU_CELL_PARAMETER ? "parameters" :
							   NULL;
	const json_t *value = json_object_get(
		group ? json_object_get(record, group) : record, column->name);

	/* A mean over a column must not take in a bad run, so that has no values. */
	if ((type == PMEMU_CELL_TIME || type == PMEMU_CELL_METRIC) &&
	    !pmemu_result_is_good(record))
		return;
	if (json_is_string(value))
		print_csv_text(out, json_string_value(value));
	else if (json_is_array(value))
		put_list(out, type, value);
	else if (json_is_boolean(value))
		fprintf(out, "%d", json_is_true(value));
	else if (json_is_number(value))
		fprintf(out,
			type == PMEMU_CELL_COUNT ? "%.0f" :
			type == PMEMU_CELL_SHARE ? "%.3f" :
						   "%.15g",
			json_number_value(value));
}

/* Without a record, the heading. */
static int add_row(struct sweep *sweep, const json_t *record,
		   struct pmemu_error *err)
{
	const struct pmemu_columns columns = sweep_columns(sweep->options);
	char *row = NULL;
	size_t size;
	FILE *out = open_memstream(&row, &size);
	int status;

	for (size_t i = 0; out && i < columns.count; i++) {
		if (record)
			put_cell(out, &columns.items[i], record);
		else
			print_csv_text(out, columns.items[i].name);
		fputc(i + 1 < columns.count ? ',' : '\n', out);
	}
	status = !out || fclose(out) ?
			 pmemu_fail(err, ENOMEM, "out of memory") :
			 sweep_file_add(&sweep->csv, row, size, "", err);
	free(row);
	return status;
}

int sweep_csv_begin(struct sweep *sweep, struct pmemu_error *err)
{
	return sweep->csv.name ? add_row(sweep, NULL, err) : 0;
}

int sweep_csv_add(struct sweep *sweep, const json_t *record,
		  struct pmemu_error *err)
{
	json_t *row, *names;
	int status;

	if (!sweep->csv.name)
		return 0;
	names = json_array();
	for (size_t i = 0; i < sweep->options->nr_parameters; i++)
		pmemu_json_append(
			&names,
			json_string(sweep->options->parameters[i].name));
	row = json_copy((json_t *)record);
	pmemu_json_put(&row, "sweep_parameters", names);
	status = sweep_put_identity(row, sweep) ?
			 pmemu_fail(err, ENOMEM, "out of memory") :
			 add_row(sweep, row, err);
	json_decref(row);
	return status;
}
