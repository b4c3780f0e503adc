/* SPDX-License-Identifier: GPL-2.0 */
/* What is to be shown, whether as a picture or as a table. */
#ifndef PMEMUCTL_PLOT_FIGURE_H
#define PMEMUCTL_PLOT_FIGURE_H

#include "tools/lib/results/results.h"
#include "tools/pmemuctl/cli/gnuplot.h"

#define PLOT_MAX_CHOICES 16

/* Ends with NULL. */
typedef const char *plot_choices[PLOT_MAX_CHOICES + 1];

/* What is zero is chosen from the results. */
struct plot_options {
	const char *x, *x_label, *y_label;
	plot_choices y, series, panels;
	bool ratio, median, notes;
	bool log_is_given, log_x, log_y;
	/* In inches; the height is a panel's. */
	double width, height;
};

struct plot_panel {
	/* The title may be empty. */
	const char *title, *y_label;
};

struct plot_series {
	const char *title;
	bool is_native;
	/* It has one mark in a panel, which holds for every x. */
	bool is_level;
};

struct plot_tick {
	double x;
	const char *text;
};

struct plot_mark {
	size_t panel, series, tick;
	double x;
	/* The bounds are NAN where there are too few runs. */
	double y, low, high;
	size_t nr_runs;
};

struct plot_figure {
	const struct plot_options *options;
	enum {
		PLOT_BARS,
		PLOT_LINES,
		/* Lines whose ticks are evenly spaced. */
		PLOT_LINES_BY_NAME,
		/* It has no ticks. */
		PLOT_TIMELINE,
	} kind;
	const char *x_label;
	struct plot_panel *panels;
	struct plot_series *series;
	struct plot_tick *ticks;
	/* By panel, then series, then x. */
	struct plot_mark *marks;
	size_t nr_panels, nr_series, nr_ticks, nr_marks;
	/* Sentences for below the picture, or NULL. */
	json_t *notes;
	json_t *texts;
};

/*
 * A record may say which file it is from, and where it is to stand among the others.
 * The figure is zeros but for its options, and is to be freed in any case.
 */
#define PLOT_FILE_KEY "plot_file"
#define PLOT_ORDER_KEY "plot_order"
int plot_lay_out_runs(struct plot_figure *figure, const json_t *records,
		      struct pmemu_error *err);
int plot_lay_out_timelines(struct plot_figure *figure, const json_t *records,
			   struct pmemu_error *err);
void plot_figure_free(struct plot_figure *figure);

/* The text lasts as long as the figure. */
const char *plot_text(struct plot_figure *figure, const char *format, ...)
	PMEMU_PRINTF(2, 3);

/* A record's file, without its folder and suffix unless another file has that name too. */
const char *plot_file_name(struct plot_figure *figure, const json_t *records,
			   const json_t *record);

/* Fails for a name that is none of @names, which are JSON's keys; @what is the option. */
int plot_refuse_name(const char *what, const char *name, const json_t *names,
		     struct pmemu_error *err);

/* "means with 95% confidence intervals" */
const char *plot_statistic_name(const struct plot_options *options);

/* draw.c. Writes the script, after gnuplot_open(). */
int plot_put_script(struct gnuplot *gnuplot, const struct plot_figure *figure,
		    struct pmemu_error *err);

/* table.c. Each takes a struct plot_figure. */
void plot_put_markdown(FILE *out, const void *figure);
void plot_put_latex(FILE *out, const void *figure);
void plot_put_data(FILE *out, const void *figure);

/* methods.c */
void plot_put_methods(FILE *out, const struct plot_figure *figure,
		      const json_t *records);
/* An array of sentences: the method in short, and the runs' notes and warnings. */
json_t *plot_notes(const struct plot_options *options, const json_t *records);
/* Of unlike machines, of runs that are left out, and the runs' own warnings. */
void plot_warn(const json_t *records);

#endif
