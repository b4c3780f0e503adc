// SPDX-License-Identifier: GPL-2.0
/* A figure as a script for gnuplot: a key, then panels one above another, then the notes. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/plot/figure.h"

/* In inches. */
#define LONE_PANEL_HEIGHT 1.75
#define PANEL_HEIGHT 1.2
#define ROW_HEIGHT 0.17
#define NOTE_HEIGHT 0.12
#define LETTER_WIDTH 0.066
#define NOTE_LETTER_WIDTH 0.046
#define LEFT_MARGIN 0.5
#define RIGHT_MARGIN 0.14
#define KEY_SAMPLE_WIDTH 0.5

/* From this ratio of its ends on, the x axis is logarithmic. */
#define LOG_RATIO 16
#define MAX_OWN_TICKS 10
/* Of the room between two ticks. */
#define CLUSTER_WIDTH 0.8
#define NATIVE_COLOUR "'#555555'"
/* Gnuplot's own error bars would blank out the markers. */
#define INTERVALS \
	"using 1:3:(0):($4 - $3) with vectors heads size character 0.3, 90 fixed linewidth 0.7 linecolor 'black'"

struct drawing {
	struct gnuplot *gnuplot;
	const struct plot_figure *figure;
	bool log_x, slants_ticks;
	size_t key_columns;
	double left, height, panel_height, key_height, tick_height;
	json_t *note_rows;
};

static double width_of(const char *text)
{
	size_t letters = 0;

	for (; *text; text++)
		letters += (*text & 0xc0) != 0x80;
	return letters * LETTER_WIDTH;
}

static bool has_key(const struct plot_figure *figure)
{
	return *figure->series->title;
}

static double title_height(const struct plot_panel *panel)
{
	return *panel->title ? ROW_HEIGHT : 0;
}

static void measure_key(struct drawing *drawing)
{
	const struct plot_figure *figure = drawing->figure;
	double widest = 0;

	for (size_t i = 0; i < figure->nr_series; i++)
		widest = MAX(widest, width_of(figure->series[i].title));
	drawing->key_columns =
		MAX(1, drawing->gnuplot->width / (widest + KEY_SAMPLE_WIDTH));
	drawing->key_height = ROW_HEIGHT *
			      (has_key(figure) ? howmany(figure->nr_series,
							 drawing->key_columns) +
							 0.7 :
						 0.7);
}

/* Gnuplot writes a tick of the y axis with no more digits than this has. */
static double y_ticks_width(const struct plot_figure *figure)
{
	double most = 1, least = INFINITY;

	for (size_t i = 0; i < figure->nr_marks; i++) {
		double y = fabs(figure->marks[i].y);

		most = MAX(most, y);
		least = y ? MIN(least, y) : least;
	}
	return LETTER_WIDTH * MIN(10, MAX(MAX(3, floor(log10(1.3 * most)) + 1),
					  2 - floor(log10(least / 2))));
}

static void measure_ticks(struct drawing *drawing)
{
	const struct plot_figure *figure = drawing->figure;
	double widest = 0;

	drawing->left = LEFT_MARGIN + y_ticks_width(figure);
	for (size_t i = 0; figure->kind != PLOT_LINES && i < figure->nr_ticks;
	     i++)
		widest = MAX(widest, width_of(figure->ticks[i].text));
	drawing->slants_ticks = (widest + LETTER_WIDTH) * figure->nr_ticks >
					drawing->gnuplot->width -
						drawing->left &&
				figure->kind != PLOT_LINES;
	drawing->tick_height = 1.9 * ROW_HEIGHT +
			       (drawing->slants_ticks ? widest * M_SQRT1_2 : 0);
	if (drawing->slants_ticks)
		drawing->left =
			MIN(MAX(drawing->left, widest * M_SQRT1_2 - ROW_HEIGHT),
			    drawing->gnuplot->width / 2);
}

/* Breaks the notes at spaces. */
static void measure_notes(struct drawing *drawing)
{
	size_t columns = drawing->gnuplot->width / NOTE_LETTER_WIDTH, i;
	const json_t *note;

	json_array_foreach(drawing->figure->notes, i, note)
		for (const char *row = json_string_value(note); row;) {
			const char *space = strlen(row) > columns ?
						    memrchr(row, ' ', columns) :
						    NULL;

			json_array_append_new(
				drawing->note_rows,
				json_stringn(row,
					     space ? (size_t)(space - row) :
						     strlen(row)));
			row = space ? space + 1 : NULL;
		}
}

static void measure(struct drawing *drawing)
{
	const struct plot_figure *figure = drawing->figure;

	measure_key(drawing);
	measure_ticks(drawing);
	measure_notes(drawing);
	drawing->panel_height = figure->options->height ?:
					figure->nr_panels > 1 ?
					PANEL_HEIGHT :
					LONE_PANEL_HEIGHT;
	drawing->height = drawing->key_height +
			  (*figure->x_label ? 1.2 * ROW_HEIGHT : 0) +
			  NOTE_HEIGHT * json_array_size(drawing->note_rows);
	for (size_t i = 0; i < figure->nr_panels; i++)
		drawing->height += title_height(&figure->panels[i]) +
				   drawing->panel_height + drawing->tick_height;
}

static void put_named_ticks(const struct drawing *drawing)
{
	const struct plot_figure *figure = drawing->figure;
	FILE *script = drawing->gnuplot->script;

	fprintf(script, "set xrange [-0.5:%g]\nset xtics %s%s(",
		figure->nr_ticks - 0.5,
		figure->kind == PLOT_BARS ? "scale 0 " : "",
		drawing->slants_ticks ? "rotate by 45 right " : "");
	for (size_t i = 0; i < figure->nr_ticks; i++) {
		gnuplot_put_tic(script, i ? ", " : "", figure->ticks[i].text);
		fprintf(script, " %zu", i);
	}
	fputs(")\n", script);
}

static double place_on_axis(const struct drawing *drawing, double x)
{
	return drawing->log_x ? log(x) : x;
}

/* The points' own values are the ticks, if their labels have room. */
static bool own_ticks_fit(const struct drawing *drawing, double low,
			  double high)
{
	const struct plot_figure *figure = drawing->figure;
	double per_inch =
		(place_on_axis(drawing, high) - place_on_axis(drawing, low)) /
		(drawing->gnuplot->width - drawing->left);

	for (size_t i = 1; i < figure->nr_ticks; i++) {
		char text[32];

		snprintf(text, sizeof(text), "%.10g", figure->ticks[i].x);
		if (place_on_axis(drawing, figure->ticks[i].x) -
			    place_on_axis(drawing, figure->ticks[i - 1].x) <
		    per_inch * (width_of(text) + LETTER_WIDTH))
			return false;
	}
	return figure->nr_ticks <= MAX_OWN_TICKS;
}

static void put_scale(const struct drawing *drawing)
{
	const struct plot_figure *figure = drawing->figure;
	double low = figure->ticks[0].x,
	       high = figure->ticks[figure->nr_ticks - 1].x;
	double gap = 0.06 * (high - low ?: fabs(high) ?: 1);
	FILE *script = drawing->gnuplot->script;

	low = drawing->log_x ? low / 1.25 : low - gap;
	high = drawing->log_x ? high * 1.25 : high + gap;
	fprintf(script, "set xrange [%.15g:%.15g]\nset format x '%%.10g'\n",
		low, high);
	if (!own_ticks_fit(drawing, low, high)) {
		if (!drawing->log_x && high - low >= 1e4)
			fputs("set format x '%.3s%c'\n", script);
		return;
	}
	fputs("set xtics (", script);
	for (size_t i = 0; i < figure->nr_ticks; i++)
		fprintf(script, "%s%.15g", i ? ", " : "", figure->ticks[i].x);
	fputs(")\n", script);
}

static void put_x_axis(const struct drawing *drawing)
{
	const struct plot_figure *figure = drawing->figure;

	if (drawing->log_x)
		fputs("set logscale x\n", drawing->gnuplot->script);
	if (figure->kind == PLOT_TIMELINE)
		fprintf(drawing->gnuplot->script, "set xrange [%s:*]\n",
			drawing->log_x ? "*" : "0");
	else if (figure->kind == PLOT_LINES && figure->nr_ticks)
		put_scale(drawing);
	else if (figure->nr_ticks)
		put_named_ticks(drawing);
	else
		fputs("set xrange [0:1]\nunset xtics\n",
		      drawing->gnuplot->script);
}

/* Baselines take no colour, so that a series has the same one with and without them. */
static size_t style_of(const struct plot_figure *figure, size_t series)
{
	size_t style = 0;

	for (size_t i = 0; i < series; i++)
		style += figure->series[i].is_native ==
			 figure->series[series].is_native;
	return style;
}

static void put_look(const struct drawing *drawing, size_t index)
{
	const struct plot_figure *figure = drawing->figure;
	const struct plot_series *series = &figure->series[index];
	size_t style = style_of(figure, index);
	FILE *script = drawing->gnuplot->script;

	if (figure->kind == PLOT_BARS && series->is_native && !style) {
		fputs(" with boxes linewidth 0.7 linecolor '#cccccc' fillstyle solid border linecolor " NATIVE_COLOUR,
		      script);
	} else if (figure->kind == PLOT_BARS) {
		fputs(" with boxes", script);
		gnuplot_put_fill(drawing->gnuplot,
				 series->is_native ? figure->nr_series - style :
						     style);
	} else if (figure->kind == PLOT_TIMELINE) {
		fputs(" with lines", script);
		gnuplot_put_dashes(drawing->gnuplot, style);
	} else if (series->is_native) {
		fprintf(script,
			" with %s dashtype %zu linecolor " NATIVE_COLOUR,
			series->is_level ? "lines" : "linespoints",
			2 + style % 4);
		if (!series->is_level)
			gnuplot_put_hollow_marker(drawing->gnuplot, style);
	} else {
		fputs(" with linespoints", script);
		gnuplot_put_style(drawing->gnuplot, style);
	}
}

/* The marks of one panel, from @first to before @end. */
struct span {
	const struct plot_mark *first, *end;
};

static struct span series_from(const struct plot_mark *first, struct span panel)
{
	struct span span = { first, first };

	while (span.end < panel.end && span.end->series == first->series)
		span.end++;
	return span;
}

/* Each tick's bars stand side by side, around it. Returns the width of one. */
static double place_bars(const struct plot_figure *figure, struct span panel,
			 double *places)
{
	size_t *counts = must_allocate(2 * figure->nr_ticks, sizeof(*counts)),
	       *placed = counts + figure->nr_ticks, most = 1;
	double width;

	for (const struct plot_mark *mark = panel.first; mark < panel.end;
	     mark++) {
		counts[mark->tick]++;
		most = MAX(most, counts[mark->tick]);
	}
	width = CLUSTER_WIDTH / MAX(most, 1.3);
	for (const struct plot_mark *mark = panel.first; mark < panel.end;
	     mark++)
		places[mark - panel.first] =
			mark->x + width * (placed[mark->tick]++ -
					   (counts[mark->tick] - 1) / 2.0);
	free(counts);
	return width;
}

static void put_data(const struct drawing *drawing, struct span panel)
{
	const struct plot_figure *figure = drawing->figure;
	double *places = must_allocate(panel.end - panel.first,
				       sizeof(*places));
	FILE *script = drawing->gnuplot->script;

	if (figure->kind == PLOT_BARS)
		fprintf(script, "set boxwidth %g\n",
			place_bars(figure, panel, places));
	for (const struct plot_mark *mark = panel.first; mark < panel.end;
	     mark++) {
		bool is_first = mark == panel.first ||
				mark[-1].series != mark->series;

		if (is_first)
			fprintf(script, "$series%zu << END\n# x y low high\n",
				mark->series);
		/* An empty line breaks the curve where a point has no good run. */
		else if (mark->tick > mark[-1].tick + 1 &&
			 figure->kind == PLOT_LINES_BY_NAME)
			fputc('\n', script);
		fprintf(script, "%.9g %.15g %.15g %.15g\n",
			figure->kind == PLOT_BARS ? places[mark - panel.first] :
						    mark->x,
			mark->y,
			isnan(mark->low) || (figure->options->log_y &&
					     mark->low <= 0) ?
				mark->y :
				mark->low,
			isnan(mark->high) ? mark->y : mark->high);
		if (mark + 1 == panel.end || mark[1].series != mark->series)
			fputs("END\n", script);
	}
	free(places);
}

static void put_y_axis(const struct drawing *drawing, struct span panel)
{
	const struct plot_options *options = drawing->figure->options;
	double least = options->ratio ? 1 : INFINITY,
	       most = options->ratio ? 1 : -INFINITY;
	FILE *script = drawing->gnuplot->script;
	double step;

	for (const struct plot_mark *mark = panel.first; mark < panel.end;
	     mark++) {
		least = fmin(least,
			     mark->y < 0 || (options->log_y && mark->low > 0) ?
				     fmin(mark->low, mark->y) :
				     mark->y);
		most = fmax(most, fmax(mark->high, mark->y));
	}
	if (panel.first == panel.end)
		least = most = 1;
	if (options->log_y) {
		fprintf(script,
			"set logscale y\nset yrange [%.15g:%.15g]\nset ytics autofreq\n",
			least / 1.3, most * 1.3);
		if (most < 1000 * least)
			fprintf(script,
				"set ytics (1)\nset for [e=%d:%d] for [m in '1 2 5'] ytics add (m * 10.0**e)\n",
				(int)floor(log10(least)) - 1,
				(int)ceil(log10(most)));
		return;
	}
	least = fmin(1.05 * least, 0);
	most = most > 0 ? 1.05 * most : least < 0 ? 0 : 1;
	/* Steps of 1, 2 or 5, with room for their labels. */
	step = (most - least) / (drawing->panel_height / (1.3 * ROW_HEIGHT));
	for (double unit = pow(10, floor(log10(step))), times = 1; times <= 10;
	     times = times == 2 ? 5 : 2 * times)
		if (unit * times >= step) {
			fprintf(script,
				"set yrange [%.15g:%.15g]\nset ytics %g\n",
				least, most, unit * times);
			break;
		}
}

static bool has_intervals(struct span span)
{
	for (const struct plot_mark *mark = span.first; mark < span.end; mark++)
		if (mark->low < mark->high)
			return true;
	return false;
}

static void put_plot(const struct drawing *drawing, struct span panel,
		     bool with_key)
{
	const struct plot_figure *figure = drawing->figure;
	FILE *script = drawing->gnuplot->script;

	fputs(figure->options->ratio ?
		      "plot 1 with lines dashtype 2 linecolor " NATIVE_COLOUR
		      " notitle" :
		      "plot NaN notitle",
	      script);
	for (size_t i = 0; with_key && i < figure->nr_series; i++) {
		fputs(", \\\n\tkeyentry", script);
		put_look(drawing, i);
		gnuplot_put_text(script, " title ", figure->series[i].title);
	}
	for (struct span span = series_from(panel.first, panel);
	     span.first < panel.end; span = series_from(span.end, panel)) {
		size_t series = span.first->series;

		if (figure->series[series].is_level)
			fprintf(script, ", \\\n\t%.15g", span.first->y);
		else
			fprintf(script, ", \\\n\t$series%zu using 1:2", series);
		put_look(drawing, series);
		fputs(" notitle", script);
		if (!figure->series[series].is_level && has_intervals(span))
			fprintf(script,
				", \\\n\t$series%zu " INTERVALS " notitle",
				series);
	}
	fputc('\n', script);
}

static void put_notes(const struct drawing *drawing)
{
	size_t count = json_array_size(drawing->note_rows), i;
	FILE *script = drawing->gnuplot->script;
	const json_t *row;

	json_array_foreach(drawing->note_rows, i, row) {
		gnuplot_put_text(script, "set label ",
				 json_string_value(row) ?: "");
		fprintf(script,
			" at screen 0.02, %g font ',6' textcolor " NATIVE_COLOUR
			"\n",
			NOTE_HEIGHT * (count - i - 0.4) / drawing->height);
	}
}

static void put_panels(const struct drawing *drawing)
{
	const struct plot_figure *figure = drawing->figure;
	struct span span = { figure->marks, figure->marks };
	double top = drawing->height - drawing->key_height;
	FILE *script = drawing->gnuplot->script;

	for (size_t i = 0; i < figure->nr_panels; i++) {
		const struct plot_panel *panel = &figure->panels[i];

		for (span.first = span.end;
		     span.end < figure->marks + figure->nr_marks &&
		     span.end->panel == i;)
			span.end++;
		top -= title_height(panel);
		fprintf(script,
			"\nset tmargin at screen %g\nset bmargin at screen %g\n",
			top / drawing->height,
			(top - drawing->panel_height) / drawing->height);
		top -= drawing->panel_height + drawing->tick_height;
		gnuplot_put_text(script, "set label ", panel->title);
		gnuplot_put_text(
			script,
			" at graph 0.5, 1 center offset 0, 0.6\nset ylabel ",
			panel->y_label);
		gnuplot_put_text(script, "\nset xlabel ",
				 i + 1 == figure->nr_panels ? figure->x_label :
							      "");
		fputc('\n', script);
		put_y_axis(drawing, span);
		put_data(drawing, span);
		put_plot(drawing, span, !i && has_key(figure));
		fputs("unset label\n", script);
	}
}

static int choose_scales(struct drawing *drawing, struct pmemu_error *err)
{
	const struct plot_figure *figure = drawing->figure;
	const struct plot_options *options = figure->options;
	bool has_scale = figure->kind == PLOT_LINES && figure->nr_ticks &&
			 figure->ticks->x > 0;

	drawing->log_x =
		options->log_is_given ?
			options->log_x :
			has_scale && figure->ticks[figure->nr_ticks - 1].x >=
					     LOG_RATIO * figure->ticks->x;
	if (drawing->log_x && !has_scale && figure->kind != PLOT_TIMELINE)
		return pmemu_fail(
			err, EDOM,
			"--log: the x axis has names, or a number that is not above 0; leave x out");
	for (size_t i = 0; options->log_y && i < figure->nr_marks; i++)
		if (figure->marks[i].y <= 0)
			return pmemu_fail(
				err, EDOM,
				"--log: the y axis has a number that is not above 0; leave y out");
	return 0;
}

int plot_put_script(struct gnuplot *gnuplot, const struct plot_figure *figure,
		    struct pmemu_error *err)
{
	struct drawing drawing = { .gnuplot = gnuplot, .figure = figure };

	if (choose_scales(&drawing, err))
		return -1;
	gnuplot->width = figure->options->width ?: gnuplot->width;
	drawing.note_rows = json_array();
	measure(&drawing);
	gnuplot_put_frame(gnuplot, drawing.height);
	fprintf(gnuplot->script,
		"unset offsets\nset lmargin at screen %g\nset rmargin at screen %g\n"
		"set key at screen 0.5, %g center top vertical maxrows %zu\n",
		drawing.left / gnuplot->width,
		1 - RIGHT_MARGIN / gnuplot->width,
		1 - 0.2 * ROW_HEIGHT / drawing.height,
		howmany(figure->nr_series, drawing.key_columns));
	put_x_axis(&drawing);
	put_notes(&drawing);
	fputs("set multiplot\n", gnuplot->script);
	put_panels(&drawing);
	fputs("unset multiplot\n", gnuplot->script);
	json_decref(drawing.note_rows);
	return 0;
}
