// SPDX-License-Identifier: GPL-2.0
/* The sweep's figure, as a script for gnuplot. */
#include <ctype.h>
#include <stdarg.h>
#include <string.h>

#include "tools/lib/report/findings.h"
#include "tools/pmemuctl/cli/gnuplot.h"
#include "tools/pmemuctl/sweep/sweep.h"
#include "version.h"

/* In inches. */
#define FOOT_ROW_HEIGHT 0.12
#define FOOT_COLUMNS 76
#define KEY_ROW_HEIGHT 0.14
/* From this ratio of its ends on, the x axis is logarithmic. */
#define LOG_RATIO 16

struct plot {
	struct gnuplot *figure;
	const struct sweep *sweep;
	const struct sweep_axis *axis;
	/* Points come in runs of this many, one run to a curve. */
	size_t nr_x;
	size_t nr_curves;
	/* Evenly, by name: "unlimited" has no place on a scale. */
	bool by_name;
};

static double x_of(const struct plot *plot, size_t index)
{
	if (plot->by_name)
		return index;
	return pmemu_in_unit(plot->axis->series.values[index],
			     &pmemu_kind_of(plot->axis->attr)->on_axis);
}

static void put_x_label(const struct plot *plot)
{
	const struct sweep_axis *axis = plot->axis;
	FILE *script = plot->figure->script;

	fprintf(script, "set xlabel '%c%s", toupper(*axis->name),
		axis->name + 1);
	if (!plot->by_name)
		fprintf(script, " (%s)",
			pmemu_kind_of(axis->attr)->on_axis.name);
	fputs("'\n", script);
}

static void put_x_axis(const struct plot *plot)
{
	const struct sweep_axis *axis = plot->axis;
	double low = x_of(plot, 0), high = x_of(plot, plot->nr_x - 1);
	FILE *script = plot->figure->script;

	if (axis)
		put_x_label(plot);
	if (plot->by_name) {
		fprintf(script, "set xrange [-0.5:%g]\nset xtics (",
			high + 0.5);
		for (size_t i = 0; i < plot->nr_x; i++) {
			gnuplot_put_text(script, i ? ", " : "",
					 axis ? pmemu_figure_format(
							axis->attr,
							axis->series.values[i])
							 .text :
						plot->sweep->points[1].label);
			fprintf(script, " %zu", i);
		}
		fputs(")\n", script);
	} else if (low && high >= LOG_RATIO * low) {
		fprintf(script, "set logscale x\nset xrange [%g:%g]\n",
			low / 1.25, high * 1.25);
		fputs("set xtics (1)\nset for [e=-3:5] for [m in '1 2 5'] xtics add (m * 10.0**e)\n",
		      script);
	} else {
		fprintf(script, "set xrange [0:%g]\n", high * 1.06);
	}
}

/* Returns whether the curve has any point. */
static bool put_data(const struct plot *plot, size_t quantity, size_t curve,
		     bool *negative)
{
	bool any = false;

	fprintf(plot->figure->script, "$q%zuc%zu << END\n", quantity, curve);
	for (size_t i = 0; i < plot->nr_x; i++) {
		struct sweep_summary y = sweep_summarize(
			plot->sweep, 1 + curve * plot->nr_x + i, quantity);

		/* An empty line breaks the curve where a point has no good run. */
		if (y.good)
			fprintf(plot->figure->script, "%.9g %.15g %.15g %.15g",
				x_of(plot, i), y.median, y.least, y.most);
		fputc('\n', plot->figure->script);
		any |= y.good;
		*negative |= y.least < 0;
	}
	fputs("END\n", plot->figure->script);
	return any;
}

static void put_curve(const struct plot *plot, size_t quantity, size_t curve)
{
	const struct sweep *sweep = plot->sweep;
	struct pmemu_description title = sweep_describe(
		sweep, &sweep->points[1 + curve * plot->nr_x], plot->axis);

	fprintf(plot->figure->script, ", $q%zuc%zu with yerrorlines", quantity,
		curve);
	gnuplot_put_style(plot->figure, curve);
	gnuplot_put_text(plot->figure->script, " title ",
			 *title.text ? title.text : "emulated");
}

static void put_panel(const struct plot *plot, size_t quantity)
{
	struct sweep_summary native = sweep_summarize(plot->sweep, 0, quantity);
	bool drawn[SWEEP_MAX_POINTS] = {}, negative = native.least < 0;
	FILE *script = plot->figure->script;

	for (size_t curve = 0; curve < plot->nr_curves; curve++)
		drawn[curve] = put_data(plot, quantity, curve, &negative);
	gnuplot_put_text(script, "set ylabel ",
			 quantity == SWEEP_TIME ?
				 "Run time (s)" :
				 sweep_quantity_name(plot->sweep->options,
						     quantity));
	fprintf(script, "\nset yrange [%s:*]\n", negative ? "*" : "0");
	if (native.good)
		fprintf(script,
			"plot %.15g with lines dashtype 2 linecolor '#555555' title 'native'",
			native.median);
	else
		fputs("plot NaN notitle", script);
	for (size_t curve = 0; curve < plot->nr_curves; curve++)
		if (drawn[curve])
			put_curve(plot, quantity, curve);
	fputs("\nunset label\n", script);
}

/* Adds a text to the rows of the foot, broken at spaces. */
static PMEMU_PRINTF(2, 3) void add_rows(json_t *rows, const char *format, ...)
{
	char text[1024], *row = text;
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	while (row) {
		char *space = strlen(row) > FOOT_COLUMNS ?
				      memrchr(row, ' ', FOOT_COLUMNS) :
				      NULL;

		if (space)
			*space++ = '\0';
		json_array_append_new(rows, pmemu_json_text(row));
		row = space;
	}
}

static void add_remark(void *rows, const char *kind, const char *text,
		       const char *runs)
{
	add_rows(rows, "%c%s: %s%s.", toupper(*kind), kind + 1, runs, text);
}

static json_t *foot_rows(const struct sweep *sweep)
{
	struct pmemu_findings findings;
	json_t *rows = json_array();
	size_t good = 0;

	pmemu_findings_derive(&sweep->method, &findings);
	for (size_t i = 0; i < sweep->nr_points; i++)
		good += sweep_summarize(sweep, i, SWEEP_TIME).good;
	add_rows(rows,
		 "Median and range; %zu good runs of %zu. Model %s%s; DRAM %s.",
		 good, good + sweep_nr_slots(sweep) - sweep->nr_good,
		 sweep_models(sweep).text, findings.coarse ? " (coarse)" : "",
		 pmemu_format_ps(
			 sweep->request.tuning.calibration.dram_latency_ps)
			 .text);
	add_rows(rows, "pmemu " PMEMU_VERSION ", %s, Linux %s",
		 sweep->host->identity.hardware.cpu_key,
		 sweep->host->identity.kernel);
	if (*sweep->placement.text)
		add_remark(rows, "placement", sweep->placement.text, "");
	sweep_for_each_remark(sweep, add_remark, rows);
	return rows;
}

static void put_foot(FILE *script, const json_t *rows, double height)
{
	size_t count = json_array_size(rows);

	for (size_t i = 0; i < count; i++) {
		gnuplot_put_text(script, "set label ",
				 json_string_value(json_array_get(rows, i)) ?:
									      "");
		fprintf(script,
			" at screen 0.02, %g font ',6' textcolor '#555555'\n",
			FOOT_ROW_HEIGHT * (count - i - 0.35) / height);
	}
}

static bool is_drawn(const struct sweep_options *options, size_t quantity)
{
	return !options->plot_only ||
	       !strcmp(options->plot_only,
		       sweep_quantity_name(options, quantity));
}

static void put_figure(const struct plot *plot)
{
	const struct sweep_options *options = plot->sweep->options;
	size_t nr_panels = options->plot_only ? 1 : 1 + options->nr_metrics;
	double panel = GNUPLOT_PANEL_HEIGHT +
		       KEY_ROW_HEIGHT * (plot->nr_curves / 2);
	json_t *foot = foot_rows(plot->sweep);
	double height = nr_panels * panel +
			FOOT_ROW_HEIGHT * (json_array_size(foot) + 0.5);
	double top = height;

	gnuplot_put_frame(plot->figure, height);
	fputs("set lmargin 12\n", plot->figure->script);
	put_x_axis(plot);
	put_foot(plot->figure->script, foot, height);
	json_decref(foot);
	fputs("set multiplot\n", plot->figure->script);
	for (size_t quantity = 0; quantity <= options->nr_metrics; quantity++) {
		if (!is_drawn(options, quantity))
			continue;
		top -= panel;
		fprintf(plot->figure->script,
			"set size 1, %g\nset origin 0, %g\n", panel / height,
			top / height);
		put_panel(plot, quantity);
	}
	fputs("unset multiplot\n", plot->figure->script);
}

/* "none" comes first, and "unlimited" last. */
static bool has_unset_value(const struct sweep_axis *axis)
{
	const struct pmemu_series *series = &axis->series;

	return pmemu_kind_of(axis->attr)->unset &&
	       (!series->values[0] || !series->values[series->count - 1]);
}

static int add_to_file(void *file, const void *bytes, size_t size,
		       struct pmemu_error *err)
{
	return sweep_file_add(file, bytes, size, "", err);
}

int sweep_plot(struct sweep *sweep, struct pmemu_error *err)
{
	struct gnuplot figure;
	struct plot plot = {
		.figure = &figure,
		.sweep = sweep,
		.axis = sweep_main_axis(sweep->options),
	};

	if (!sweep->has_good_run)
		return pmemu_fail(err, ENODATA,
				  "no run was good, so '%s' is not drawn",
				  sweep->options->plot);
	plot.nr_x = plot.axis ? plot.axis->series.count : 1;
	plot.nr_curves = (sweep->nr_points - 1) / plot.nr_x;
	plot.by_name = plot.nr_x == 1 || has_unset_value(plot.axis);
	if (gnuplot_open(&figure, sweep->options->plot, err))
		return -1;
	put_figure(&plot);
	return gnuplot_draw(&figure, add_to_file, &sweep->plot, err) ?:
		       sweep_file_save(&sweep->plot, true, err);
}
