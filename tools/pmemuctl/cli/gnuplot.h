/* SPDX-License-Identifier: GPL-2.0 */
/* What --plot draws with: a script for gnuplot, in the look that all figures share. */
#ifndef PMEMUCTL_CLI_GNUPLOT_H
#define PMEMUCTL_CLI_GNUPLOT_H

#include <stdio.h>

#include "tools/lib/base/error.h"

/* In inches, as all heights are. */
#define GNUPLOT_PANEL_HEIGHT 2.4

struct gnuplot {
	FILE *script;
	const struct gnuplot_format *format;
};

typedef int gnuplot_sink(void *context, const void *bytes, size_t size,
			 struct pmemu_error *err);

/* The others take only a @path that has passed this. */
int gnuplot_check_name(const char *path, struct pmemu_error *err);

/* Whether gnuplot is there, and can draw that kind of file. */
int gnuplot_check(const char *path, struct pmemu_error *err);

int gnuplot_open(struct gnuplot *figure, const char *path,
		 struct pmemu_error *err);

/* It comes first in a script. */
void gnuplot_put_frame(const struct gnuplot *figure, double height);

/* The line and the markers of the curve with that number. */
void gnuplot_put_style(const struct gnuplot *figure, size_t curve);

/* @before is script. @bytes stay text, whatever they are. */
void gnuplot_put_text(FILE *script, const char *before, const char *bytes);

/* Closes the script. Once the whole picture is drawn, take() gets it in pieces. */
int gnuplot_draw(struct gnuplot *figure, gnuplot_sink *take, void *context,
		 struct pmemu_error *err);

#endif
