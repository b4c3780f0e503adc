// SPDX-License-Identifier: GPL-2.0
/* A row for each run. Each says where it came from, so files can be joined. */
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text_file.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/sweep/sweep.h"

enum cell_type {
	TEXT,
	COUNT,
	REAL,
	SHARE,
	FLAG,
	/* Of time or a metric. */
	VALUE,
	METRIC,
	SENTENCES,
	FIGURE_NAMES,
};

/* Its name is its key in the record. */
struct column {
	char name[PMEMU_METRIC_NAME_MAX + 1];
	enum cell_type type;
};

/* The metrics follow the time, and are not numbered. */
#define TIME_COLUMN 9
#define LAST_COLUMN_OF_0_1_0 29
#define FIRST_IDENTITY_COLUMN 35
#define FIRST_SHARE_COLUMN 44

/* Figures and accounts have their numbers in their rows. A new column goes last. */
static const struct column own_columns[] = {
	[1] = { "point", TEXT },
	{ "round", COUNT },
	{ "status", TEXT },
	[TIME_COLUMN + 1] = { "delay_ns", COUNT },
	{ "exit_status", COUNT },
	{ "reason", TEXT },
	{ "device", TEXT },
	{ "slow_memory", TEXT },
	{ "kernel_time", FLAG },
	{ "left_out", FIGURE_NAMES },
	{ "model", TEXT },
	{ "coarse", FLAG },
	{ "backend", TEXT },
	{ "kernel_share", SHARE },
	{ "warnings", SENTENCES },
	{ "dram_latency_ns", REAL },
	{ "stall_per_miss_ns", REAL },
	{ "calibration", TEXT },
	{ "host", TEXT },
	{ "cpu", TEXT },
	{ "kernel", TEXT },
	{ "version", TEXT },
	[LAST_COLUMN_OF_0_1_0] = { "started", TEXT },
	{ "notes", SENTENCES },
	{ "placement", TEXT },
	{ "epoch_min_ns", COUNT },
	{ "epoch_max_ns", COUNT },
	[FIRST_IDENTITY_COLUMN] = { "sweep_command", TEXT },
	{ "sweep_options", TEXT },
	{ "sweep_lists", TEXT },
	{ "signals", TEXT },
	{ "constants", TEXT },
	{ "curve_points", TEXT },
	[FIRST_SHARE_COLUMN] = { "slow_share_pct", REAL },
	{ "samples", COUNT },
	{ "delay_error_pct", REAL },
};

#define MAX_COLUMNS                                                            \
	(ARRAY_SIZE(own_columns) + PMEMU_DEVICE_A_MAX + PMEMU_ACCOUNTS_A_MAX + \
	 SWEEP_MAX_QUANTITIES)

struct columns {
	size_t count;
	/* The first ones, which the files of every version have. */
	size_t nr_required;
	struct column items[MAX_COLUMNS];
};

static void add_column(struct columns *columns, const char *name,
		       enum cell_type type)
{
	struct column *column = &columns->items[columns->count++];

	snprintf(column->name, sizeof(column->name), "%s", name);
	column->type = type;
}

#define ADD_FIGURE(number, attr, member, kind, column, ...)        \
	_Static_assert(column && column < MAX_COLUMNS,             \
		       "--resume needs the column of " #attr);     \
	if (at == column)                                          \
		add_column(&out, pmemu_figure_column(number).text, \
			   pmemu_figure_is_whole(number) ? COUNT : REAL);
#define ADD_ACCOUNT(number, attr, member, total, cause, column) \
	if (at == column)                                       \
		add_column(&out, #member, COUNT);

static struct columns list_columns(const struct sweep_options *options)
{
	struct columns out = {};

	for (size_t at = 1; at < MAX_COLUMNS; at++) {
		if (at < ARRAY_SIZE(own_columns) && *own_columns[at].name)
			out.items[out.count++] = own_columns[at];
		PMEMU_DEVICE_AXES(ADD_FIGURE)
		PMEMU_ACCOUNTS(ADD_ACCOUNT)
		if (at == TIME_COLUMN && options)
			for (size_t i = 0; i <= options->nr_metrics; i++)
				add_column(&out,
					   sweep_quantity_name(options, i),
					   i == SWEEP_TIME ? VALUE : METRIC);
		if (at == LAST_COLUMN_OF_0_1_0)
			out.nr_required = out.count;
	}
	return out;
}

static const struct column *find_column(const struct columns *columns,
					const char *name)
{
	for (size_t i = 0; i < columns->count; i++)
		if (!strcmp(name, columns->items[i].name))
			return &columns->items[i];
	return NULL;
}

bool sweep_csv_has_column(const char *name)
{
	const struct columns columns = list_columns(NULL);

	return find_column(&columns, name);
}

static const char *separator(enum cell_type type)
{
	return type == SENTENCES ? ". " : ", ";
}

static void replace_all(char *text, char old, char new)
{
	while ((text = strchr(text, old)))
		*text = new;
}

static void put_list(FILE *out, enum cell_type type, const json_t *list)
{
	char cell[BUFSIZ] = "";
	const json_t *item;
	size_t i;

	json_array_foreach(list, i, item)
		snprintf(cell + strlen(cell), sizeof(cell) - strlen(cell),
			 "%s%s", i ? separator(type) : "",
			 json_string_value(item) ?: "");
	if (type == FIGURE_NAMES)
		replace_all(cell, '_', ' ');
	print_csv_text(out, cell);
}

static void put_cell(FILE *out, const struct column *column,
		     const json_t *record)
{
	enum cell_type type = column->type;
	const json_t *value = json_object_get(
		type == METRIC ? json_object_get(record, "metrics") : record,
		column->name);

	/* A mean over a column must not take in a bad run, so that has no values. */
	if ((type == VALUE || type == METRIC) && !sweep_record_is_good(record))
		return;
	if (json_is_string(value))
		print_csv_text(out, json_string_value(value));
	else if (json_is_array(value))
		put_list(out, type, value);
	else if (json_is_boolean(value))
		fprintf(out, "%d", json_is_true(value));
	else if (json_is_number(value))
		fprintf(out,
			type == COUNT ? "%.0f" :
			type == SHARE ? "%.3f" :
					"%.15g",
			json_number_value(value));
}

/* Without a record, the heading. */
static int add_row(struct sweep *sweep, const json_t *record,
		   struct pmemu_error *err)
{
	const struct columns columns = list_columns(sweep->options);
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
	const struct sweep_identity *identity = &sweep->identity;
	json_t *row;
	int status;

	if (!sweep->csv.name)
		return 0;
	row = json_pack("{ssssss}", "sweep_command", identity->command,
			"sweep_options", identity->options, "sweep_lists",
			identity->lists);
	status = json_object_update(row, (json_t *)record) ?
			 pmemu_fail(err, ENOMEM, "out of memory") :
			 add_row(sweep, row, err);
	json_decref(row);
	return status;
}

/* A line of the file. No cell of ours has a line break. */
struct csv_row {
	size_t count;
	char *cells[MAX_COLUMNS + 1];
	/* It ends within quotes. */
	bool open;
	bool blank;
};

static char *unescape(char *cell)
{
	cell = pmemu_trim(cell);
	return cell + (*cell == '\'' && cell[1] && strchr("=+-@", cell[1]));
}

/* In place. Empty cells beyond the widest row are a spreadsheet's padding. */
static void split(char *line, struct csv_row *row)
{
	bool more = true;

	*row = (struct csv_row){ .blank = true };
	while (more) {
		char *cell = line, *end = line;

		for (; *line && (*line != ',' || row->open); line++) {
			if (*line == '"' && !(row->open && line[1] == '"'))
				row->open = !row->open;
			else
				*end++ = *line == '"' ? *++line : *line;
		}
		more = *line++;
		*end = '\0';
		cell = unescape(cell);
		row->blank &= !*cell;
		if (row->count < MAX_COLUMNS ||
		    (row->count == MAX_COLUMNS && *cell))
			row->cells[row->count++] = cell;
	}
}

static json_t *parse_list(enum cell_type type, char *cell)
{
	json_t *list = json_array();

	while (*cell) {
		char *end = strstr(cell, separator(type));

		if (end)
			*end = '\0';
		if (type == FIGURE_NAMES)
			replace_all(cell, ' ', '_');
		pmemu_json_append(&list, pmemu_json_text(cell));
		cell = end ? end + strlen(separator(type)) : "";
	}
	return list;
}

/* NULL unless it has that type. */
static json_t *parse_cell(enum cell_type type, char *cell)
{
	double number;
	char *end;

	if (type == SENTENCES || type == FIGURE_NAMES)
		return parse_list(type, cell);
	if (type == TEXT || !*cell)
		return pmemu_json_text(cell);
	number = strtod(cell, &end);
	if (*end || !isfinite(number))
		return NULL;
	if (type == FLAG)
		return json_boolean(number);
	if (type != COUNT)
		return json_real(number);
	return number >= 0 && number < 1e18 && number == (u64)number ?
		       pmemu_json_number(number) :
		       NULL;
}

struct csv_reader {
	struct columns columns;
	/* Of each cell of a row, and NULL where the heading is empty. */
	const struct column *order[MAX_COLUMNS + 1];
	size_t width;
	json_t *records;
};

static int read_heading(struct csv_reader *reader, const struct csv_row *row,
			struct pmemu_error *err)
{
	const struct columns *columns = &reader->columns;
	bool seen[MAX_COLUMNS] = {};

	if (strpbrk(*row->cells, ";\t"))
		return pmemu_fail(
			err, EINVAL,
			"the cells are not between commas; save it with commas and decimal points");
	for (size_t i = 0; i < row->count; i++) {
		const struct column *column = find_column(columns,
							  row->cells[i]);

		if (!*row->cells[i])
			continue;
		if (!column || seen[column - columns->items])
			return pmemu_fail(
				err, EINVAL,
				"'%.80s' is not a column of this sweep, or is there twice; the file must start with the heading, and have the same metrics",
				row->cells[i]);
		seen[column - columns->items] = true;
		reader->order[i] = column;
		reader->width = i + 1;
	}
	for (size_t i = 0; i < columns->nr_required; i++)
		if (!seen[i])
			return pmemu_fail(
				err, EINVAL,
				"there is no column '%s'; the file must have all its columns, and the same metrics",
				columns->items[i].name);
	return 0;
}

static int read_row(struct csv_reader *reader, const struct csv_row *row,
		    struct pmemu_error *err)
{
	json_t *record = json_pack("{s{}}", "metrics");

	if (json_array_append_new(reader->records, record))
		return pmemu_fail(err, ENOMEM, "out of memory");
	if (row->open || row->count < reader->width)
		return pmemu_fail(err, EINVAL,
				  "the row is cut short; delete it");
	for (size_t i = 0; i < row->count; i++) {
		const struct column *column = reader->order[i];
		json_t *value;

		if (!column && !*row->cells[i])
			continue;
		if (!column)
			return pmemu_fail(err, EINVAL,
					  "'%.80s' is in no column; delete it",
					  row->cells[i]);
		value = parse_cell(column->type, row->cells[i]);
		if (!value)
			return pmemu_fail(
				err, EINVAL,
				"%s is '%.80s'; it must be a plain number, with a decimal point and no separators",
				column->name, row->cells[i]);
		json_object_set_new(column->type == METRIC ?
					    json_object_get(record, "metrics") :
					    record,
				    column->name, value);
	}
	return 0;
}

json_t *sweep_csv_parse(const struct sweep *sweep, char *text,
			struct pmemu_error *err)
{
	struct csv_reader reader = { .columns = list_columns(sweep->options),
				     .records = json_array() };
	int status = 0;

	for (size_t number = 1; text && !status; number++) {
		char *line = text, *end = line + strcspn(line, "\r\n");
		struct csv_row row;

		text = *end ? end + 1 + (*end == '\r' && end[1] == '\n') : NULL;
		*end = '\0';
		split(line, &row);
		if (row.blank)
			continue;
		if (!reader.width)
			status = read_heading(&reader, &row, err);
		/* By a power cut, or a kill within a write. */
		else if (!text && (row.open || row.count < reader.width))
			complain("the CSV's last row is torn, and is dropped");
		else
			status = read_row(&reader, &row, err);
		if (status)
			pmemu_error_prefix(err, "line %zu: ", number);
	}
	if (!status)
		return reader.records;
	json_decref(reader.records);
	return NULL;
}
