// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/plot/dimension.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text.h"
#include "tools/lib/results/columns.h"
#include "tools/pmemuctl/cli/output.h"

/* Files that were made otherwise must not pass for repeats. */
static const struct {
	const char *key, *words;
	bool may_follow_figures;
} methods[] = {
	{ "slow_memory", "slow memory", true },
	{ "kernel_time", "kernel time", false },
	{ "model", "model", false },
	{ "curve_points", "curves", true },
};

static struct plot_dimension *add_dimension(struct plot_space *space, int kind,
					    const char *name, const char *words)
{
	struct plot_dimension *dimension =
		&space->dimensions[space->nr_dimensions];

	if (kind >= PLOT_DEVICE)
		space->of_memory |= BIT(space->nr_dimensions);
	space->nr_dimensions++;
	*dimension = (struct plot_dimension){ .kind = kind,
					      .name = name,
					      .words = words };
	return dimension;
}

static int add_parameters(struct plot_space *space, struct plot_figure *figure,
			  const json_t *records, struct pmemu_error *err)
{
	json_t *names = json_object(), *record, *unused;
	const char *name;
	int status = 0;
	size_t i;

	json_array_foreach(records, i, record)
		json_object_update(names,
				   json_object_get(record, "parameters"));
	if (json_object_size(names) > PMEMU_MAX_PARAMETERS)
		status = pmemu_fail(
			err, E2BIG,
			"the results have over %d parameters; plot fewer files",
			PMEMU_MAX_PARAMETERS);
	else
		json_object_foreach(names, name, unused)
			add_dimension(space, PLOT_PARAMETER,
				      plot_text(figure, "%s", name),
				      plot_text(figure, "%s", name));
	json_decref(names);
	return status;
}

/* Of the first word, with quotes as pmemu_print_quoted() puts them. */
static size_t word_length(const char *words)
{
	bool is_quoted = false;
	const char *c;

	for (c = words; *c && (is_quoted || *c != ' '); c++)
		if (*c == '\'')
			is_quoted = !is_quoted;
		else if (*c == '\\' && !is_quoted && c[1])
			c++;
	return c - words;
}

static void put_command_name(FILE *out, const void *record)
{
	pmemu_print_quoted(out, pmemu_result_text(record, "command_name"));
	fputc('=', out);
}

/* A name may stand for another script in another file, and among other commands. */
static void put_command_key(FILE *out, const void *record)
{
	const char *name = pmemu_result_text(record, "command_name");
	const char *words = pmemu_result_text(record, "sweep_command");
	char *start = pmemu_bytes_of(put_command_name, record);

	fprintf(out, "%s\t%s\t",
		*name || *words ? name :
				  pmemu_result_text(record, PLOT_FILE_KEY),
		pmemu_result_text(record, "sweep_options"));
	while (*words && start) {
		size_t length = word_length(words);

		if (!*name || !strncmp(words, start, strlen(start)))
			fprintf(out, "%.*s ", (int)length, words);
		words += length + !!words[length];
	}
	free(start);
}

/* The caller frees it. A spreadsheet saves a figure as it shows it. */
static char *key_of(const struct plot_dimension *dimension,
		    const json_t *record)
{
	const char *text = pmemu_result_text(record, dimension->name);
	const json_t *value = json_object_get(record, dimension->name);
	char *key;
	int status;

	if (dimension->kind == PLOT_FIGURE) {
		value = json_object_get(
			record, pmemu_figure_column(dimension->attr).text);
		status = asprintf(
			&key, "%.6g",
			json_is_number(value) ? json_number_value(value) : NAN);
		return status < 0 ? NULL : key;
	}
	if (dimension->kind == PLOT_PARAMETER) {
		text = pmemu_result_text(json_object_get(record, "parameters"),
					 dimension->name);
	} else if (dimension->kind == PLOT_DEVICE) {
		return strndup(text, (strstr(text, PMEMU_MODIFIED) ?:
					      strchr(text, '\0')) -
					     text);
	} else if (dimension->kind == PLOT_COMMAND) {
		return pmemu_bytes_of(put_command_key, record);
	} else if (json_is_boolean(value)) {
		text = json_is_true(value) ? "charged" : "not charged";
	} else if (!*text && dimension->kind == PLOT_METHOD) {
		text = "none";
	}
	return strdup(text);
}

static double number_in(const char *text)
{
	char *end;
	double number = strtod(text, &end);

	return end != text && !*end && isfinite(number) ? number : NAN;
}

static void describe_figure(struct plot_figure *figure,
			    enum pmemu_device_attr attr,
			    struct plot_value *value)
{
	const struct pmemu_kind *kind = pmemu_kind_of(attr);
	double number = number_in(value->key);
	u32 own = number > 0 ? fmin(number * kind->in_column.over /
						    kind->in_column.times +
					    0.5,
				    UINT32_MAX) :
			       0;

	/* With no fraction, all of memory is slow. */
	if (isnan(number) && !kind->unset)
		own = PMEMU_WHOLE_BP;
	value->label = plot_text(figure, "%s",
				 pmemu_figure_format(attr, own).text);
	value->number = own || !kind->unset ?
				pmemu_in_unit(own, &kind->on_axis) :
				NAN;
	value->order = !own && pmemu_figure_is_bandwidth(attr) ? INFINITY : own;
}

/* @record has the last of the dimension's values. */
static const char *command_label(struct plot_figure *figure,
				 const struct plot_dimension *dimension,
				 const json_t *records, const json_t *record)
{
	const char *name = pmemu_result_text(record, "command_name");

	if (!*name)
		return plot_file_name(figure, records, record);
	for (size_t i = 1; i < dimension->count; i++)
		if (!strcmp(dimension->values[i].label, name))
			return plot_text(figure, "%s (%s)", name,
					 plot_file_name(figure, records,
							record));
	return name;
}

static void describe(struct plot_figure *figure,
		     const struct plot_dimension *dimension,
		     const json_t *records, const json_t *record,
		     struct plot_value *value)
{
	value->label = value->key;
	value->number = dimension->kind == PLOT_PARAMETER ?
				number_in(value->key) :
				NAN;
	if (dimension->kind == PLOT_FIGURE)
		describe_figure(figure, dimension->attr, value);
	if (dimension->kind == PLOT_COMMAND)
		value->label = command_label(figure, dimension, records,
					     record);
}

static int by_order(const void *a, const void *b)
{
	const struct plot_value *left = a, *right = b;

	return (left->order > right->order) - (left->order < right->order) ?:
		       strcmp(left->key, right->key);
}

static double order_of(const json_t *record)
{
	return pmemu_result_number(record,
				   json_object_get(record, PLOT_ORDER_KEY) ?
					   PLOT_ORDER_KEY :
					   "point_number");
}

/* Leaves each row's key in @keys, and each key's place in @places. */
static void gather_values(const struct plot_space *space,
			  struct plot_dimension *dimension,
			  struct plot_figure *figure, const json_t *records,
			  const char **keys, json_t *places)
{
	for (size_t i = 0; i < space->nr_rows; i++) {
		const struct plot_row *row = &space->rows[i];
		struct plot_value *value;
		char *bytes, *key;
		size_t place;

		if (row->is_native && dimension->kind >= PLOT_DEVICE)
			continue;
		bytes = key_of(dimension, row->record);
		/* As plot_text() would have it. */
		key = pmemu_text_escape(bytes ?: "");
		free(bytes);
		place = json_integer_value(json_object_get(places, key ?: ""));
		value = &dimension->values[place ?: ++dimension->count];
		if (!place) {
			json_object_set_new(places, key ?: "",
					    json_integer(dimension->count));
			*value = (struct plot_value){
				.key = plot_text(figure, "%s", key ?: ""),
				.order = INFINITY
			};
			describe(figure, dimension, records, row->record,
				 value);
		}
		if (dimension->kind != PLOT_FIGURE)
			value->order = fmin(value->order,
					    order_of(row->record));
		keys[i] = value->key;
		free(key);
	}
}

static void place_rows(struct plot_space *space, size_t index,
		       struct plot_figure *figure, const json_t *records)
{
	struct plot_dimension *dimension = &space->dimensions[index];
	const char **keys = must_allocate(space->nr_rows, sizeof(*keys));
	struct plot_value *values = must_allocate(1 + space->nr_rows,
						  sizeof(*values));
	json_t *places = json_object();

	dimension->values = values;
	values[PLOT_NATIVE] = (struct plot_value){ .label = PMEMU_NATIVE_POINT,
						   .number = NAN };
	gather_values(space, dimension, figure, records, keys, places);
	dimension->is_numeric = dimension->count;
	for (size_t i = 1; i <= dimension->count; i++)
		dimension->is_numeric &= !isnan(values[i].number);
	for (size_t i = 1; dimension->is_numeric && i <= dimension->count; i++)
		values[i].order = values[i].number;
	qsort(values + 1, dimension->count, sizeof(*values), by_order);
	for (size_t i = 1; i <= dimension->count; i++)
		json_integer_set(json_object_get(places, values[i].key), i);
	for (size_t i = 0; i < space->nr_rows; i++)
		if (keys[i])
			space->rows[i].place[index] = json_integer_value(
				json_object_get(places, keys[i]));
	json_decref(places);
	free(keys);
}

struct ranking {
	const struct plot_space *space;
	u64 mask;
};

static int by_places(const void *a, const void *b, void *context)
{
	const struct ranking *ranking = context;
	const u32 *left = ranking->space->rows[*(const size_t *)a].place;
	const u32 *right = ranking->space->rows[*(const size_t *)b].place;

	for (u64 rest = ranking->mask; rest; rest &= rest - 1) {
		int i = __builtin_ctzll(rest);

		if (left[i] != right[i])
			return left[i] < right[i] ? -1 : 1;
	}
	return 0;
}

size_t plot_space_rank(const struct plot_space *space, u64 mask, size_t *ranks)
{
	size_t *order = must_allocate(space->nr_rows, sizeof(*order)),
	       count = 0;
	struct ranking ranking = { space, mask };

	for (size_t i = 0; i < space->nr_rows; i++)
		order[i] = i;
	qsort_r(order, space->nr_rows, sizeof(*order), by_places, &ranking);
	for (size_t i = 0; i < space->nr_rows; i++) {
		count += !i || by_places(&order[i - 1], &order[i], &ranking);
		if (ranks)
			ranks[order[i]] = count - 1;
	}
	free(order);
	return count;
}

static bool go_together(const struct plot_space *space, size_t a, size_t b)
{
	const struct plot_dimension *left = &space->dimensions[a],
				    *right = &space->dimensions[b];

	for (size_t i = 0; i < space->nr_rows; i++)
		if (strcmp(left->values[space->rows[i].place[a]].label,
			   right->values[space->rows[i].place[b]].label))
			return false;
	return true;
}

static void choose_dimensions(struct plot_space *space)
{
	for (size_t i = 0; i < space->nr_dimensions; i++) {
		struct plot_dimension *dimension = &space->dimensions[i];
		u64 earlier = space->in_use & space->of_memory;

		if (dimension->kind == PLOT_DEVICE ||
		    (dimension->count > 1 &&
		     (dimension->kind < PLOT_DEVICE ||
		      dimension->always_parts ||
		      plot_space_rank(space, earlier | BIT(i), NULL) >
			      plot_space_rank(space, earlier, NULL))))
			space->in_use |= BIT(i);
		if (dimension->attr == PMEMU_DEVICE_A_WRITE_KBPS)
			for (size_t j = 0; j < i; j++)
				if (space->dimensions[j].attr ==
					    PMEMU_DEVICE_A_READ_KBPS &&
				    go_together(space, i, j))
					space->dimensions[j].name =
						space->dimensions[j].words =
							"bandwidth";
	}
}

/* Where no figure varies, a device's label must say all. */
static void label_devices(struct plot_space *space)
{
	size_t index = __builtin_ctzll(space->of_memory);

	for (size_t i = 0; i < space->nr_dimensions; i++)
		if (space->in_use & BIT(i) &&
		    space->dimensions[i].kind == PLOT_FIGURE)
			return;
	for (size_t i = 0; i < space->nr_rows; i++) {
		const struct plot_row *row = &space->rows[i];
		const char *name = pmemu_result_text(row->record, "device");

		if (!row->is_native)
			space->dimensions[index]
				.values[row->place[index]]
				.label = *name ? name :
						 pmemu_result_text(row->record,
								   "point");
	}
}

int plot_space_fill(struct plot_space *space, struct plot_figure *figure,
		    const json_t *records, struct pmemu_error *err)
{
	const json_t *record;
	size_t i;

	space->rows = must_allocate(json_array_size(records),
				    sizeof(*space->rows));
	json_array_foreach(records, i, record)
		if (pmemu_result_is_good(record))
			space->rows[space->nr_rows++] = (struct plot_row){
				record,
				.is_native = pmemu_result_is_baseline(record)
			};
	if (!space->nr_rows)
		return pmemu_fail(
			err, ENODATA,
			"no run was good, so there is nothing to show");

	add_dimension(space, PLOT_COMMAND, "command", "command");
	if (add_parameters(space, figure, records, err))
		return -1;
	add_dimension(space, PLOT_DEVICE, "device", "device");
	pmemu_for_each_axis(attr)
		add_dimension(space, PLOT_FIGURE, pmemu_setting_key(attr),
			      pmemu_setting_name(attr))
			->attr = attr;
	for (i = 0; i < ARRAY_SIZE(methods); i++)
		add_dimension(space, PLOT_METHOD, methods[i].key,
			      methods[i].words)
			->always_parts = !methods[i].may_follow_figures;
	add_dimension(space, PLOT_SLOWED, "", "");
	for (i = 0; i < space->nr_dimensions; i++)
		place_rows(space, i, figure, records);
	choose_dimensions(space);
	label_devices(space);
	return 0;
}

void plot_space_free(struct plot_space *space)
{
	for (size_t i = 0; i < space->nr_dimensions; i++)
		free(space->dimensions[i].values);
	free(space->rows);
}

void plot_space_spread_baselines(struct plot_space *space, size_t dimension)
{
	size_t copies = space->dimensions[dimension].count, count = 0;
	struct plot_row *rows;

	for (size_t i = 0; i < space->nr_rows; i++)
		count += space->rows[i].is_native ? copies : 1;
	if (!copies)
		return;
	rows = must_allocate(count, sizeof(*rows));
	count = 0;
	for (size_t i = 0; i < space->nr_rows; i++) {
		if (!space->rows[i].is_native)
			rows[count++] = space->rows[i];
		for (size_t place = 1;
		     space->rows[i].is_native && place <= copies; place++) {
			rows[count] = space->rows[i];
			rows[count++].place[dimension] = place;
		}
	}
	free(space->rows);
	space->rows = rows;
	space->nr_rows = count;
}
