// SPDX-License-Identifier: GPL-2.0
/* The command line of plot, its inputs and its outputs. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text.h"
#include "tools/lib/device/setting.h"
#include "tools/lib/results/columns.h"
#include "tools/pmemuctl/cli/command.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/plot/figure.h"

#define UNUSED __attribute__((unused))
/* Above any point's number, so that the files keep their order. */
#define ORDER_PER_FILE 1e9
#define LEAST_INCHES 0.5
#define MOST_INCHES 20

static struct plot_options own;
static plot_choices outputs, conditions;

struct work {
	struct plot_figure figure;
	json_t *records;
	bool are_timelines;
};

static void put_methods(FILE *out, const void *context)
{
	const struct work *work = context;

	plot_put_methods(out, &work->figure, work->records);
}

static const struct text_format {
	const char *suffix;
	void (*put)(FILE *out, const void *context);
	bool takes_timelines;
} text_formats[] = {
	{ ".md", plot_put_markdown, false },
	{ ".tex", plot_put_latex, false },
	{ ".dat", plot_put_data, true },
	{ ".txt", put_methods, false },
};

static const char *suffix_of(const char *path)
{
	return strrchr(basename(path), '.') ?: "";
}

static const struct text_format *find_text_format(const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(text_formats); i++)
		if (!strcasecmp(suffix_of(path), text_formats[i].suffix))
			return &text_formats[i];
	return NULL;
}

static bool is_script(const char *path)
{
	return !strcasecmp(suffix_of(path), ".gp");
}

static int choose(plot_choices choices, const char *value,
		  struct pmemu_error *err)
{
	size_t count = 0;

	while (choices[count])
		count++;
	if (count == PLOT_MAX_CHOICES)
		return pmemu_fail(err, E2BIG, "give it at most %d times",
				  PLOT_MAX_CHOICES);
	choices[count] = value;
	return 0;
}

static int apply_output(struct arguments *args UNUSED, const char *value,
			struct pmemu_error *err)
{
	if (!gnuplot_knows(value) && !is_script(value) &&
	    !find_text_format(value))
		return pmemu_fail(
			err, EINVAL,
			"'%s' must end in .svg, .png or .pdf, or in .gp, .dat, .md, .tex or .txt",
			value);
	return choose(outputs, value, err);
}

static int apply_y(struct arguments *args UNUSED, const char *value,
		   struct pmemu_error *err)
{
	return choose(own.y, value, err);
}

static int apply_series(struct arguments *args UNUSED, const char *value,
			struct pmemu_error *err)
{
	return choose(own.series, value, err);
}

static int apply_panels(struct arguments *args UNUSED, const char *value,
			struct pmemu_error *err)
{
	return choose(own.panels, value, err);
}

static int apply_where(struct arguments *args UNUSED, const char *value,
		       struct pmemu_error *err)
{
	if (*value == '=' || !strchr(value, '='))
		return pmemu_fail(
			err, EINVAL,
			"'%s' is not NAME=VALUE; write it as in threads=4",
			value);
	return choose(conditions, value, err);
}

static int apply_log(struct arguments *args UNUSED, const char *value,
		     struct pmemu_error *err)
{
	own.log_is_given = true;
	own.log_x = strchr(value, 'x');
	own.log_y = strchr(value, 'y');
	if (!strcmp(value, "none") || (*value && !value[strspn(value, "xy,")]))
		return 0;
	return pmemu_fail(err, EINVAL,
			  "'%s' names no axes; give x, y, xy or none", value);
}

static int parse_length(const char *text, double *inches,
			struct pmemu_error *err)
{
	static const struct {
		const char *name;
		double per_inch;
	} units[] = {
		{ "in", 1 }, { "cm", 2.54 }, { "mm", 25.4 }, { "pt", 72.27 }
	};
	char *unit;
	double number = strtod(text, &unit);

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (!strcasecmp(unit + strspn(unit, " "), units[i].name))
			*inches = number / units[i].per_inch;
	if (*inches >= LEAST_INCHES && *inches <= MOST_INCHES)
		return 0;
	return pmemu_fail(
		err, EINVAL,
		"'%s' is not a length from %gin to %din; write it as in 7in, 8.5cm or 241pt",
		text, LEAST_INCHES, MOST_INCHES);
}

static int apply_width(struct arguments *args UNUSED, const char *value,
		       struct pmemu_error *err)
{
	return parse_length(value, &own.width, err);
}

static int apply_height(struct arguments *args UNUSED, const char *value,
			struct pmemu_error *err)
{
	return parse_length(value, &own.height, err);
}

#define OPTION(...) (&(const struct cli_option){ __VA_ARGS__ })

/* clang-format off */
static const struct cli_option *const options[] = {
	OPTION("output", 'o', "FILE", "what to write, by its suffix; repeatable",
	       .apply = apply_output, .repeatable = true),
	OPTION("x", 0, "NAME", "a parameter, a figure, device or command", .own_text = &own.x),
	OPTION("y", 0, "NAME", "time_s or a metric; repeatable, and by default all",
	       .apply = apply_y, .repeatable = true),
	OPTION("series", 0, "NAME", "what tells the lines or bars apart; repeatable",
	       .apply = apply_series, .repeatable = true),
	OPTION("panels", 0, "NAME", "what gets a panel for each value; repeatable",
	       .apply = apply_panels, .repeatable = true),
	OPTION("where", 0, "NAME=VALUE", "show only these runs; repeatable",
	       .apply = apply_where, .repeatable = true),
	OPTION("ratio", 0, NULL, "divide by the native runs of the same machine",
	       .own_flag = &own.ratio),
	OPTION("median", 0, NULL, "medians and ranges, not means and their intervals",
	       .own_flag = &own.median),
	OPTION("log", 0, "AXES", "logarithmic scales: x, y, xy or none", .apply = apply_log),
	OPTION("x-label", 0, "TEXT", "in place of the x axis's own", .own_text = &own.x_label),
	OPTION("y-label", 0, "TEXT", "in place of the y axes' own", .own_text = &own.y_label),
	OPTION("width", 0, "LENGTH", "of the picture; by default 3.5in", .apply = apply_width),
	OPTION("height", 0, "LENGTH", "of each panel", .apply = apply_height),
	OPTION("notes", 0, NULL, "put the method and the runs' notes below the picture",
	       .own_flag = &own.notes),
	NULL,
};
/* clang-format on */

static int check(const struct arguments *args, struct pmemu_error *err)
{
	if (!*outputs)
		return pmemu_fail(err, EINVAL,
				  "say what to write, as in -o figure.pdf");
	if (!*args->operands)
		return pmemu_fail(
			err, EINVAL,
			"give the CSV or JSON file of a sweep, or a timeline");
	return 0;
}

static int check_run(const json_t *record, struct pmemu_error *err)
{
	if (pmemu_result_check_status(record, err))
		return -1;
	if (!*pmemu_result_text(record, "point"))
		return pmemu_fail(
			err, EINVAL,
			"it has no point; the file must keep that column");
	if (pmemu_result_is_good(record) &&
	    !json_is_number(json_object_get(record, PMEMU_TIME_NAME)))
		return pmemu_fail(err, EINVAL, "it is ok, but has no time_s");
	return 0;
}

static bool is_same_run(const json_t *a, const json_t *b)
{
	const char *left = pmemu_result_text(a, "sweep_command"),
		   *right = pmemu_result_text(b, "sweep_command");
	double time = pmemu_result_number(a, PMEMU_TIME_NAME);

	return (!*left || !*right || !strcmp(left, right)) &&
	       fabs(time - pmemu_result_number(b, PMEMU_TIME_NAME)) <=
		       (*pmemu_result_text(a, "started") ?
				PMEMU_TIME_TOLERANCE * time :
				0);
}

/* A sweep's CSV and its JSON have the same runs, which would narrow the intervals. */
static bool is_repeat(json_t *seen, json_t *record)
{
	json_t *place, *rivals, *rival;
	char *key;
	size_t i;

	if (!pmemu_result_is_good(record))
		return false;
	place = json_pack("[fsssso]", pmemu_result_number(record, "round"),
			  pmemu_result_text(record, "point"),
			  pmemu_result_text(record, "command_name"),
			  pmemu_result_text(record, "host"),
			  pmemu_result_text(record, "started"),
			  json_incref(json_object_get(record, "parameters")) ?:
				  json_object());
	key = json_dumps(place, JSON_SORT_KEYS);
	json_decref(place);
	if (key && !json_object_get(seen, key))
		json_object_set_new(seen, key, json_array());
	rivals = json_object_get(seen, key);
	free(key);
	json_array_foreach(rivals, i, rival)
		if (is_same_run(record, rival))
			return true;
	json_array_append(rivals, record);
	return false;
}

static int take_records(struct work *work, const struct pmemu_results *results,
			const char *path, size_t number, json_t *seen,
			struct pmemu_error *err)
{
	bool is_timeline = json_object_get(results->heading, "interval_s") &&
			   !json_object_get(results->heading, "point");
	size_t i, repeats = 0;
	json_t *record;

	if (number && is_timeline != work->are_timelines)
		return pmemu_fail(
			err, EINVAL,
			"timelines and sweeps make different figures; give only one kind");
	work->are_timelines = is_timeline;
	json_array_foreach(results->records, i, record) {
		double order = is_timeline				   ? 0 :
			       pmemu_result_number(record, "point_number") ?:
									     i;

		if (!is_timeline && check_run(record, err))
			return pmemu_error_prefix(err, "%s: run %zu: ", path,
						  i + 1);
		if (is_repeat(seen, record)) {
			repeats++;
			continue;
		}
		json_object_set_new(record, PLOT_FILE_KEY,
				    pmemu_json_text(path));
		json_object_set_new(record, PLOT_ORDER_KEY,
				    json_real(number * ORDER_PER_FILE + order));
		json_array_append(work->records, record);
	}
	if (repeats)
		complain("%s: %zu runs have been read already, and count once",
			 path, repeats);
	if (results->was_torn)
		complain("%s: its last row is torn, and is dropped", path);
	return 0;
}

static int check_apart(const char *input, struct pmemu_error *err)
{
	struct stat in, out;

	for (const char *const *output = outputs; *output; output++)
		if (!stat(input, &in) && !stat(*output, &out) &&
		    is_same_file(&in, &out))
			return pmemu_fail(
				err, EINVAL,
				"'%s' would replace the results; name another output",
				*output);
	return 0;
}

static int read_files(struct work *work, char *const *paths,
		      struct pmemu_error *err)
{
	json_t *seen = json_object();
	int status = 0;

	for (size_t i = 0; paths[i] && !status; i++) {
		struct pmemu_results results;

		status = check_apart(paths[i], err) ?:
				 pmemu_results_read(paths[i], &results, err);
		if (status)
			break;
		status = take_records(work, &results, paths[i], i, seen, err);
		pmemu_results_free(&results);
	}
	json_decref(seen);
	return status;
}

/* NULL if the name does not bear on it, as a device's does not on a baseline. */
static const char *value_for(const json_t *record, const char *name)
{
	const char *value =
		pmemu_json_text_at(json_object_get(record, "parameters"), name);

	if (value)
		return value;
	if (!strcmp(name, "command"))
		return pmemu_result_text(record, "command_name");
	if (pmemu_result_is_baseline(record) &&
	    (!strcmp(name, "device") || !strcmp(name, "point")))
		return NULL;
	return pmemu_result_text(record, name);
}

static bool names(const char *condition, const char *name)
{
	return !strncmp(condition, name, strlen(name)) &&
	       condition[strlen(name)] == '=';
}

/* A device keeps its name where a list changes its figures. */
static bool is_value(const char *wanted, const char *value)
{
	size_t length = strlen(wanted);

	return !strncmp(wanted, value, length) &&
	       (!value[length] || !strcmp(value + length, PMEMU_MODIFIED));
}

/* Conditions on one name are alternatives. Sets a bit of *met for each one that it meets. */
static bool is_wanted(const json_t *record, u32 *met)
{
	for (const char *const *condition = conditions; *condition;
	     condition++) {
		char name[PMEMU_COLUMN_NAME_MAX + 1];
		const char *value;
		bool meets = false;

		snprintf(name, sizeof(name), "%.*s",
			 (int)strcspn(*condition, "="), *condition);
		value = value_for(record, name);
		for (size_t i = 0; value && conditions[i]; i++)
			if (names(conditions[i], name) &&
			    is_value(conditions[i] + strlen(name) + 1, value)) {
				meets = true;
				*met |= BIT(i);
			}
		if (value && !meets)
			return false;
	}
	return true;
}

static int select_records(struct work *work, struct pmemu_error *err)
{
	json_t *wanted = json_array(), *record;
	u32 met = 0;
	size_t i;

	json_array_foreach(work->records, i, record)
		if (is_wanted(record, &met))
			json_array_append(wanted, record);
	json_decref(work->records);
	work->records = wanted;
	for (i = 0; conditions[i]; i++)
		if (!(met & BIT(i)))
			return pmemu_fail(
				err, ENODATA,
				"--where: no run has %s; name a parameter, command, device, point or host, with a value from the file",
				conditions[i]);
	return 0;
}

static int write_text(const struct work *work, const char *path,
		      struct pmemu_error *err)
{
	const struct text_format *format = find_text_format(path);
	char *text = pmemu_bytes_of(format->put, format->put == put_methods ?
							 (const void *)work :
							 &work->figure);
	int status = text ? gnuplot_save((void *)path, text, strlen(text),
					 err) :
			    pmemu_fail(err, ENOMEM, "out of memory");

	free(text);
	return status;
}

/* A script draws a PDF of its own name. */
static int write_picture(struct work *work, const char *path,
			 struct pmemu_error *err)
{
	struct gnuplot gnuplot;

	if (gnuplot_open(&gnuplot, is_script(path) ? ".pdf" : path, err))
		return -1;
	if (is_script(path)) {
		gnuplot_put_text(
			gnuplot.script, "set terminal pdfcairo\nset output ",
			plot_text(&work->figure, "./%.*s.pdf",
				  (int)(suffix_of(path) - basename(path)),
				  basename(path)));
		fputc('\n', gnuplot.script);
	}
	if (!plot_put_script(&gnuplot, &work->figure, err))
		return (is_script(path) ? gnuplot_hand_over : gnuplot_draw)(
			&gnuplot, gnuplot_save, (void *)path, err);
	fclose(gnuplot.script);
	return -1;
}

static int check_outputs(const struct work *work, struct pmemu_error *err)
{
	for (const char *const *path = outputs; *path; path++) {
		const struct text_format *format = find_text_format(*path);

		if (work->are_timelines && format && !format->takes_timelines)
			return pmemu_fail(
				err, EINVAL,
				"'%s': a timeline makes no table or methods; ask for a picture, .gp or .dat",
				*path);
		if (!is_writable(*path))
			return pmemu_fail_errno(err, "cannot write to '%s'",
						*path);
	}
	return 0;
}

static int perform(struct work *work, char *const *paths,
		   struct pmemu_error *err)
{
	if (read_files(work, paths, err) || select_records(work, err) ||
	    check_outputs(work, err))
		return -1;
	if (!work->are_timelines)
		plot_warn(work->records);
	if ((work->are_timelines ? plot_lay_out_timelines : plot_lay_out_runs)(
		    &work->figure, work->records, err))
		return -1;
	/* Pictures first, as only they can still be refused. */
	for (const char *const *path = outputs; *path; path++)
		if (!find_text_format(*path) && write_picture(work, *path, err))
			return -1;
	for (const char *const *path = outputs; *path; path++)
		if (find_text_format(*path) && write_text(work, *path, err))
			return -1;
	return EXIT_SUCCESS;
}

static int run(const struct arguments *args, struct pmemu_error *err)
{
	struct work work = { .figure.options = &own, .records = json_array() };
	int status = perform(&work, args->operands, err);

	plot_figure_free(&work.figure);
	json_decref(work.records);
	return status;
}

const struct command plot_command = {
	.name = "plot",
	.summary = "Draw saved results, or make a table or a methods paragraph",
	.usage = "-o FILE [OPTION...] RESULTS...",
	.details =
		"RESULTS are the CSV or JSON files of sweeps, or timelines. FILE ends in .svg, .png\n"
		"or .pdf for a picture, .gp for gnuplot's script, .dat for its numbers, .md or .tex\n"
		"for a table, or .txt for a methods paragraph. It needs no module and no root.\n",
	.options = options,
	.operands = OPERANDS_ANYWHERE,
	.check = check,
	.run_offline = run,
};
