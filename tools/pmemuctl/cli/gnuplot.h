/* SPDX-License-Identifier: GPL-2.0 */
/* What --plot draws with: a script for gnuplot, in the look that all figures share. */
#ifndef PMEMUCTL_CLI_GNUPLOT_H
#define PMEMUCTL_CLI_GNUPLOT_H

#include <stdbool.h>
#include <stdio.h>

#include "tools/lib/base/error.h"

/* In inches, as all sizes are. The width is a column of a paper. */
#define GNUPLOT_WIDTH 3.5
#define GNUPLOT_PANEL_HEIGHT 2.4

struct gnuplot {
	FILE *script;
	const struct gnuplot_format *format;
	double width;
};

typedef int gnuplot_sink(void *context, const void *bytes, size_t size,
			 struct pmemu_error *err);

/* The others take only a @path that has passed one of these. */
bool gnuplot_knows(const char *path);
int gnuplot_check_name(const char *path, struct pmemu_error *err);

/* Whether gnuplot is there, and can draw that kind of file. */
int gnuplot_check(const char *path, struct pmemu_error *err);

int gnuplot_open(struct gnuplot *figure, const char *path,
		 struct pmemu_error *err);

/* It comes first in a script. */
void gnuplot_put_frame(const struct gnuplot *figure, double height);

/* The line and the markers of the curve with that number. */
void gnuplot_put_style(const struct gnuplot *figure, size_t curve);

/* For a baseline's curve, whose line is the caller's. */
void gnuplot_put_hollow_marker(const struct gnuplot *figure, size_t curve);

/* The same for its bars, and for a line without markers. */
void gnuplot_put_fill(const struct gnuplot *figure, size_t curve);
void gnuplot_put_dashes(const struct gnuplot *figure, size_t curve);

/* @before is script. @bytes stay text, whatever they are. */
void gnuplot_put_text(FILE *script, const char *before, const char *bytes);

/* The same for a tic's label, which gnuplot takes as a format. */
void gnuplot_put_tic(FILE *script, const char *before, const char *bytes);

/* Both close the script. take() gets the whole picture, or the script itself. */
int gnuplot_draw(struct gnuplot *figure, gnuplot_sink *take, void *context,
		 struct pmemu_error *err);
int gnuplot_hand_over(struct gnuplot *figure, gnuplot_sink *take, void *context,
		      struct pmemu_error *err);

/* A sink that writes the file whose path is its context. */
gnuplot_sink gnuplot_save;

#endif
