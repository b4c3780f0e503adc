// SPDX-License-Identifier: GPL-2.0
/* A report as a table: a row for each item, and for each of its parts. */
#include <math.h>
#include <string.h>

#include "tools/lib/base/json.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/stat/stat.h"

/* Where a figure is in the report. The levels that do not apply are NULL. */
struct stat_row {
	const json_t *report, *item, *socket, *box, *thread;
};

typedef void row_printer(FILE *out, const struct stat_row *row);

static const json_t *figures_of(const struct stat_row *row)
{
	return row->box ?: row->socket ?: row->thread ?: row->item;
}

static const char *text_at(const json_t *object, const char *key)
{
	return pmemu_json_text_at(object, key) ?: "";
}

static double number_at(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

static void print_socket(FILE *out, struct stat_row row, row_printer *print)
{
	size_t i;

	print(out, &row);
	json_array_foreach(json_object_get(row.socket, "boxes"), i, row.box)
		print(out, &row);
}

static void print_item(FILE *out, struct stat_row row, row_printer *print)
{
	size_t i;

	print(out, &row);
	json_array_foreach(json_object_get(row.item, "threads"), i, row.thread)
		print(out, &row);
	row.thread = NULL;
	json_array_foreach(json_object_get(row.item, "sockets"), i, row.socket)
		print_socket(out, row, print);
}

static void print_rows(FILE *out, const json_t *report, row_printer *print)
{
	struct stat_row row = { .report = report };
	size_t i;

	json_array_foreach(json_object_get(report, "events"), i, row.item)
		print_item(out, row, print);
}

/* To so many digits, but the whole part in full. Nothing for null. */
static void format_number(char text[32], const json_t *number, int digits)
{
	double value = json_number_value(number);

	if (!json_is_number(number))
		*text = '\0';
	else if (json_is_integer(number))
		snprintf(text, 32, "%" JSON_INTEGER_FORMAT,
			 json_integer_value(number));
	else
		snprintf(text, 32, "%.*g", digits, value);
	if (strstr(text, "e+") && fabs(value) < 1e20)
		snprintf(text, 32, "%.0f", value);
}

static void print_text_row(FILE *out, const struct stat_row *row)
{
	const json_t *figures = figures_of(row);
	char value[32];

	format_number(value, json_object_get(figures, "value"), 6);
	fprintf(out, "%18s %-8s ", *value ? value : "-",
		text_at(row->item, "scale_unit"));
	if (row->box)
		fprintf(out, "    box %.0f", number_at(row->box, "box"));
	else if (row->socket)
		fprintf(out, "  socket %.0f", number_at(row->socket, "socket"));
	else if (row->thread)
		fprintf(out, "  thread %.0f (%s)",
			number_at(row->thread, "tid"),
			text_at(row->thread, "comm"));
	else
		fputs(text_at(row->item, "name"), out);
	if (figures == row->item &&
	    json_is_true(json_object_get(row->item, "approximate")))
		fputs("  (approximate)", out);
	fputs(*text_at(figures, "degraded") ? "  (degraded)\n" : "\n", out);
}

void stat_print_text(FILE *out, const json_t *report, bool is_interval)
{
	double cpu_time = number_at(report, "cpu_time_s");

	if (is_interval)
		fprintf(out, "At %.3f s, over", number_at(report, "time_s"));
	else
		fputs("Over", out);
	fprintf(out, " %.6f s", number_at(report, "elapsed_s"));
	if (cpu_time)
		fprintf(out, ", with %.6f s of CPU time", cpu_time);
	fputs(":\n", out);
	print_rows(out, report, print_text_row);
}

static void print_csv_row(FILE *out, const struct stat_row *row)
{
	const json_t *figures = figures_of(row);
	const json_t *const cells[] = {
		json_object_get(row->report, "time_s"),
		json_object_get(row->report, "elapsed_s"),
		json_object_get(row->item, "name"),
		json_object_get(row->item, "unit"),
		json_object_get(row->socket, "socket"),
		json_object_get(row->box, "box"),
		json_object_get(row->thread, "tid"),
		json_object_get(row->thread, "comm"),
		json_object_get(figures, "count"),
		json_object_get(figures, "value"),
		json_object_get(row->item, "scale_unit"),
		json_object_get(row->item, "approximate"),
		json_object_get(row->item, "warning"),
		json_object_get(figures, "degraded"),
	};

	for (size_t i = 0; i < ARRAY_SIZE(cells); i++) {
		char number[32];

		format_number(number, cells[i], 12);
		if (json_is_string(cells[i]))
			print_csv_text(out, json_string_value(cells[i]));
		else if (json_is_boolean(cells[i]))
			fputs(json_is_true(cells[i]) ? "true" : "false", out);
		else
			fputs(number, out);
		putc(i + 1 < ARRAY_SIZE(cells) ? ',' : '\n', out);
	}
}

void stat_print_csv(FILE *out, const json_t *report, bool with_header)
{
	if (with_header)
		fputs("time_s,elapsed_s,name,unit,socket,box,tid,comm,count,value,scale_unit,approximate,warning,degraded\n",
		      out);
	print_rows(out, report, print_csv_row);
}
