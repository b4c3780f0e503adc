// SPDX-License-Identifier: GPL-2.0
/* The heading is the first row that has time_s. What is above it is a title. */
#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text_file.h"
#include "tools/lib/results/columns.h"
#include "tools/lib/results/results.h"

#define SEPARATORS ",;\t|"
#define MAX_TITLE_LINES 50
#define MAX_WIDTH 1024
#define NUMBER_BYTES 64

struct reader {
	struct pmemu_results *results;
	char separator;
	/* The decimal one, or 0 until a number has shown it. */
	char mark;
	struct pmemu_columns known;
	/* Of each cell of a row. The name is empty where the heading is. */
	struct pmemu_column order[MAX_WIDTH];
	size_t width;
	/* A spreadsheet may leave out the empty cells after these. */
	size_t least_width;
};

static void add_cell(void *bytes, size_t size __attribute__((unused)),
		     void *cells)
{
	const char *cell = bytes ? pmemu_trim(bytes) : "";

	/* That apostrophe keeps a spreadsheet from running the cell. */
	cell += *cell == '\'' && cell[1] && strchr("=+-@", cell[1]);
	pmemu_json_append(cells, *cell ? pmemu_json_text(cell) : json_null());
}

/* No cell of ours has a line break. NULL if the line ends within quotes. */
static json_t *split(const char *line, size_t length, char separator)
{
	json_t *cells = json_array();
	struct csv_parser parser;

	csv_init(&parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
	csv_set_delim(&parser, separator);
	if (csv_parse(&parser, line, length, add_cell, NULL, &cells) !=
		    length ||
	    csv_fini(&parser, add_cell, NULL, &cells)) {
		json_decref(cells);
		cells = NULL;
	}
	csv_free(&parser);
	return cells;
}

static const char *cell_at(const json_t *cells, size_t index)
{
	return json_string_value(json_array_get(cells, index)) ?: "";
}

/* Without the empty cells at its end. */
static size_t filled_width(const json_t *cells)
{
	size_t width = json_array_size(cells);

	while (width && !*cell_at(cells, width - 1))
		width--;
	return width;
}

/* The number of cells if none has that text. */
static size_t index_of(const json_t *cells, const char *text)
{
	size_t i = 0;

	while (i < json_array_size(cells) &&
	       strcasecmp(cell_at(cells, i), text))
		i++;
	return i;
}

static bool has_cell(const json_t *cells, const char *text)
{
	return index_of(cells, text) < json_array_size(cells);
}

static bool is_heading(const json_t *cells)
{
	return has_cell(cells, PMEMU_TIME_NAME) &&
	       (has_cell(cells, "status") || has_cell(cells, "interval_s"));
}

static bool is_among_metrics(const json_t *cells, size_t index)
{
	return index_of(cells, PMEMU_TIME_NAME) < index &&
	       index < index_of(cells, "delay_ns") &&
	       has_cell(cells, "delay_ns");
}

/*
 * A metric may be named CPU, so another letter case counts only where ours is not there.
 * One of 0.1.0 may have the name of a later column.
 */
static const struct pmemu_column *find_known(const struct reader *reader,
					     const json_t *cells, size_t index)
{
	const char *name = cell_at(cells, index);
	const struct pmemu_column *known = pmemu_columns_find(&reader->known,
							      name);

	if (known && known >= &reader->known.items[reader->known.nr_required] &&
	    is_among_metrics(cells, index) && !has_cell(cells, "sweep_lists"))
		return NULL;
	for (size_t i = 0;
	     known && strcmp(name, known->name) && i < reader->width; i++)
		if (!strcmp(cell_at(cells, i), known->name))
			return NULL;
	return known;
}

static int read_heading(struct reader *reader, const json_t *cells,
			struct pmemu_error *err)
{
	json_t *heading = reader->results->heading;
	/* It has no metrics, whose names keep their case. */
	bool is_timeline = !has_cell(cells, "status");

	json_object_clear(heading);
	reader->width = reader->least_width = filled_width(cells);
	if (reader->width > MAX_WIDTH)
		return pmemu_fail(
			err, E2BIG,
			"it has over %d columns; delete those that were added",
			MAX_WIDTH);
	for (size_t i = 0; i < reader->width; i++) {
		const char *name = cell_at(cells, i);
		const struct pmemu_column *known = find_known(reader, cells, i);
		struct pmemu_column *column = &reader->order[i];

		*column = known ? *known :
				  (struct pmemu_column){
					  .type = PMEMU_CELL_METRIC
				  };
		if (!known)
			snprintf(column->name, sizeof(column->name), "%s",
				 name);
		for (char *c = column->name; is_timeline && *c; c++)
			*c = tolower((unsigned char)*c);
		if (*name && json_object_get(heading, column->name))
			return pmemu_fail(
				err, EINVAL,
				"the column '%s' is there twice; keep one",
				column->name);
		json_object_set_new_nocheck(heading, column->name, json_true());
		if (known ==
		    &reader->known.items[reader->known.nr_required - 1])
			reader->least_width = i + 1;
	}
	return 0;
}

static json_t *parse_list(enum pmemu_cell_type type, const char *cell)
{
	const char *separator = pmemu_cell_separator(type);
	json_t *list = json_array();

	while (*cell) {
		const char *end = strstr(cell, separator) ?: strchr(cell, '\0');
		char *item = strndup(cell, end - cell), *space = item;

		while (type == PMEMU_CELL_FIGURE_NAMES && space &&
		       (space = strchr(space, ' ')))
			*space = '_';
		pmemu_json_append(&list, json_string(item));
		free(item);
		cell = *end ? end + strlen(separator) : end;
	}
	return list;
}

/* NAN unless it is plain, and has the file's decimal mark if any. */
static double parse_number(const struct reader *reader, const char *cell)
{
	char digits[NUMBER_BYTES], *mark, *end;
	double number;

	if (strlen(cell) >= sizeof(digits) ||
	    cell[strspn(cell, "0123456789+-.,eE")])
		return NAN;
	mark = strpbrk(strcpy(digits, cell), ".,");
	if (mark && *mark != (reader->mark ?: '.'))
		return NAN;
	if (mark)
		*mark = '.';
	number = strtod(digits, &end);
	return *end ? NAN : number;
}

/* NULL unless it has that type. A column of the user's own passes for a metric, with text. */
static json_t *parse_cell(const struct reader *reader,
			  enum pmemu_cell_type type, const char *cell)
{
	double number;

	if (type == PMEMU_CELL_SENTENCES || type == PMEMU_CELL_NAMES ||
	    type == PMEMU_CELL_FIGURE_NAMES)
		return parse_list(type, cell);
	if (type == PMEMU_CELL_TEXT || !*cell)
		return pmemu_json_text(cell);
	number = parse_number(reader, cell);
	if (!isfinite(number))
		return type == PMEMU_CELL_METRIC ? json_string(cell) : NULL;
	if (type == PMEMU_CELL_FLAG)
		return json_boolean(number);
	if (type != PMEMU_CELL_COUNT)
		return json_real(number);
	return number >= 0 && number < 1e18 && number == (u64)number ?
		       pmemu_json_number(number) :
		       NULL;
}

/* A number with a decimal comma gets its point back. */
static json_t *parse_parameter(const struct reader *reader, const char *cell)
{
	char digits[NUMBER_BYTES];

	if (!strchr(cell, ',') || !isfinite(parse_number(reader, cell)))
		return json_string(cell);
	*strchr(strcpy(digits, cell), ',') = '.';
	return json_string(digits);
}

/* The width if there is none. Another letter case counts only where its own is not there. */
static size_t find_parameter(const struct reader *reader, const char *name)
{
	size_t found = reader->width;

	for (size_t i = 0; i < reader->width; i++) {
		if (reader->order[i].type != PMEMU_CELL_METRIC)
			continue;
		if (!strcmp(reader->order[i].name, name))
			return i;
		if (!strcasecmp(reader->order[i].name, name))
			found = i;
	}
	return found;
}

/* Only the row says which of the other columns are parameters. */
static void find_parameters(const struct reader *reader, const json_t *cells,
			    json_t *record)
{
	json_t *parameters = json_object();
	const json_t *name;
	size_t index;

	json_array_foreach(json_object_get(record, "sweep_parameters"), index,
			   name) {
		size_t i = find_parameter(reader, json_string_value(name));

		if (i == reader->width)
			continue;
		pmemu_json_put(&parameters, json_string_value(name),
			       parse_parameter(reader, cell_at(cells, i)));
		json_object_del(json_object_get(record, "metrics"),
				reader->order[i].name);
	}
	json_object_del(record, "sweep_parameters");
	json_object_set_new(record, "parameters", parameters);
}

/* A time has decimals, and nobody parts its thousands with no decimals after them. */
static void learn_mark(struct reader *reader, const json_t *cells)
{
	for (size_t i = 0; !reader->mark && i < reader->width; i++)
		if (reader->order[i].type == PMEMU_CELL_TIME)
			reader->mark = *(strpbrk(cell_at(cells, i), ".,") ?:
									    "");
}

static int read_row(struct reader *reader, const json_t *cells,
		    struct pmemu_error *err)
{
	json_t *record = json_pack("{s{}}", "metrics");

	if (json_array_append_new(reader->results->records, record))
		return pmemu_fail(err, ENOMEM, "out of memory");
	for (size_t i = 0; i < reader->width || i < json_array_size(cells);
	     i++) {
		const struct pmemu_column *column = i < reader->width ?
							    &reader->order[i] :
							    NULL;
		const char *cell = cell_at(cells, i);
		json_t *value;

		if (!column && *cell)
			return pmemu_fail(err, EINVAL,
					  "'%.80s' is in no column; delete it",
					  cell);
		if (!column || !*column->name)
			continue;
		value = parse_cell(reader, column->type, cell);
		if (!value)
			return pmemu_fail(
				err, EINVAL,
				"%s is '%.80s'; it must be a plain number, with a decimal %s and no separators",
				column->name, cell,
				reader->mark == ',' ? "comma" : "point");
		json_object_set_new_nocheck(column->type == PMEMU_CELL_METRIC ?
						    json_object_get(record,
								    "metrics") :
						    record,
					    column->name, value);
	}
	find_parameters(reader, cells, record);
	return 0;
}

static int read_line(struct reader *reader, const json_t *cells, bool is_ended,
		     struct pmemu_error *err)
{
	if (cells && !filled_width(cells))
		return 0;
	/* Files that were joined have several. */
	if (is_heading(cells))
		return read_heading(reader, cells, err);
	if (json_array_size(cells) >=
	    (is_ended ? reader->least_width : reader->width))
		return read_row(reader, cells, err);
	if (is_ended)
		return pmemu_fail(
			err, EINVAL,
			"the row is cut short, or has a stray quote; delete it");
	reader->results->was_torn = true;
	return 0;
}

static size_t line_length(const char *line)
{
	return strcspn(line, "\r\n");
}

static const char *next_line(const char *line)
{
	const char *end = line + line_length(line);

	return *end ? end + 1 + (*end == '\r' && end[1] == '\n') : NULL;
}

/* Returns its line, or NULL. */
static const char *find_heading(struct reader *reader, const char *line,
				size_t *number)
{
	for (*number = 1; line && *number <= MAX_TITLE_LINES;
	     line = next_line(line), ++*number)
		for (const char *separator = SEPARATORS; *separator;
		     separator++) {
			json_t *cells = split(line, line_length(line),
					      *separator);
			bool found = is_heading(cells);

			json_decref(cells);
			reader->separator = *separator;
			if (found)
				return line;
		}
	return NULL;
}

static void find_mark(struct reader *reader, const char *line)
{
	struct pmemu_error ignored;

	for (; line && !reader->mark; line = next_line(line)) {
		json_t *cells = split(line, line_length(line),
				      reader->separator);

		if (!is_heading(cells))
			learn_mark(reader, cells);
		else if (read_heading(reader, cells, &ignored))
			reader->width = 0;
		json_decref(cells);
	}
}

int pmemu_results_parse_csv(char *text, struct pmemu_results *results,
			    struct pmemu_error *err)
{
	struct reader reader = { .results = results,
				 .known = pmemu_columns_list(NULL, NULL) };
	size_t number;
	const char *line = find_heading(&reader, text, &number);

	results->records = json_array();
	results->heading = json_object();
	if (!line)
		return pmemu_fail(
			err, EINVAL,
			"it has no heading with time_s and status; give the CSV or JSON of a sweep, or a timeline");
	find_mark(&reader, line);
	for (; line; line = next_line(line), number++) {
		json_t *cells = split(line, line_length(line),
				      reader.separator);
		int status = read_line(&reader, cells, next_line(line), err);

		json_decref(cells);
		if (status)
			return pmemu_error_prefix(err, "line %zu: ", number);
	}
	return 0;
}
