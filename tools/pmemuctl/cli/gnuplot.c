// SPDX-License-Identifier: GPL-2.0
/*
 * Text goes in single quotes, where only a quote is special, and gnuplot never
 * sees the file's name: it draws to a stream.
 */
#include "tools/pmemuctl/cli/gnuplot.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/lib/base/text.h"
#include "tools/pmemuctl/cli/child.h"
#include "tools/pmemuctl/cli/output.h"
#include "types.h"

struct gnuplot_format {
	const char *suffix;
	const char *terminal;
	double units_per_inch;
	/* Of fonts and lines, and of points. */
	double scale;
	double point_scale;
};

static const struct gnuplot_format formats[] = {
	{ ".svg", "svg background 'white'", 144, 2, 1 },
	{ ".png", "pngcairo", 300, 3.1, 2.2 },
	{ ".pdf", "pdfcairo", 1, 1, 0.45 },
};

/* Okabe and Ito's colours, which the colour-blind can tell apart. */
static const char *const colours[] = { "#0072b2", "#d55e00", "#009e73",
				       "#cc79a7", "#e69f00", "#56b4e9" };
static const int markers[] = { 7, 5, 9, 13, 11, 6, 4 };
/* The number before a filled one is the same, hollow. */
#define NR_FILLED_MARKERS 5
/* So that bars and bare lines differ in grey too. */
static const int patterns[] = { 3, 4, 1, 5, 2, 6, 7 };
#define NR_DASH_TYPES 5

static const struct gnuplot_format *find_format(const char *path)
{
	const char *suffix = strrchr(path, '.') ?: "";

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (!strcasecmp(suffix, formats[i].suffix))
			return &formats[i];
	return NULL;
}

bool gnuplot_knows(const char *path)
{
	return find_format(path);
}

int gnuplot_check_name(const char *path, struct pmemu_error *err)
{
	return find_format(path) ?
		       0 :
		       pmemu_fail(err, EINVAL,
				  "--plot: '%s' must end in .svg, .png or .pdf",
				  path);
}

static void put_quoted(FILE *script, const char *before, const char *bytes,
		       bool is_format)
{
	char *text = pmemu_text_escape(bytes);

	fprintf(script, "%s'", before);
	/* A typographic apostrophe needs no quoting. */
	for (const char *c = text ?: ""; *c; c++)
		if (*c == '\'')
			fputs("\u2019", script);
		else if (*c == '%' && is_format)
			fputs("%%", script);
		else
			fputc(*c, script);
	fputc('\'', script);
	free(text);
}

void gnuplot_put_text(FILE *script, const char *before, const char *bytes)
{
	put_quoted(script, before, bytes, false);
}

void gnuplot_put_tic(FILE *script, const char *before, const char *bytes)
{
	put_quoted(script, before, bytes, true);
}

void gnuplot_put_hollow_marker(const struct gnuplot *figure, size_t curve)
{
	fprintf(figure->script, " pointtype %d pointsize %g",
		markers[curve % NR_FILLED_MARKERS] - 1,
		figure->format->point_scale);
}

void gnuplot_put_fill(const struct gnuplot *figure, size_t curve)
{
	fprintf(figure->script,
		" linewidth 0.7 linecolor '%s' fillstyle pattern %d",
		colours[curve % ARRAY_SIZE(colours)],
		patterns[curve % ARRAY_SIZE(patterns)]);
}

void gnuplot_put_dashes(const struct gnuplot *figure, size_t curve)
{
	fprintf(figure->script, " linewidth 1.1 linecolor '%s' dashtype %zu",
		colours[curve % ARRAY_SIZE(colours)],
		1 + curve % NR_DASH_TYPES);
}

void gnuplot_put_style(const struct gnuplot *figure, size_t curve)
{
	fprintf(figure->script,
		" linewidth 1.3 linecolor '%s' pointtype %d pointsize %g",
		colours[curve % ARRAY_SIZE(colours)],
		markers[curve % ARRAY_SIZE(markers)],
		figure->format->point_scale);
}

void gnuplot_put_frame(const struct gnuplot *figure, double height)
{
	const struct gnuplot_format *format = figure->format;

	fprintf(figure->script,
		"set encoding utf8\nset terminal %s noenhanced size %g,%g font 'Helvetica,9' fontscale %g linewidth %g\n",
		format->terminal, figure->width * format->units_per_inch,
		height * format->units_per_inch,
		format->scale * (format->units_per_inch == 1 ? 0.7 : 1),
		format->scale);
	fputs("set border 3\nset tics nomirror out\nset grid ytics linetype 1 linewidth 0.5 linecolor '#dddddd'\n"
	      "set key above Left reverse samplen 2\nset format y '%.10g'\nset offsets 0, 0, graph 0.05, 0\n",
	      figure->script);
}

int gnuplot_open(struct gnuplot *figure, const char *path,
		 struct pmemu_error *err)
{
	figure->format = find_format(path);
	figure->width = GNUPLOT_WIDTH;
	figure->script = open_scratch(err);
	return figure->script ? 0 : -1;
}

/* In a locale that is not UTF-8, gnuplot warns of ours. */
static int run_in_utf8(const int streams[3], int *exec_error,
		       struct pmemu_error *err)
{
	static char *const argv[] = { "gnuplot", "--default-settings",
				      "/dev/stdin", NULL };
	const char *locale = getenv("LC_ALL");
	int status;

	setenv("LC_ALL", "C.UTF-8", 1);
	status = child_run(argv, streams, exec_error, err);
	if (locale)
		setenv("LC_ALL", locale, 1);
	else
		unsetenv("LC_ALL");
	return status;
}

static int run_gnuplot(FILE *script, int picture, struct pmemu_error *err)
{
	const int streams[] = { fileno(script), picture, STDERR_FILENO };
	int exec_error, status;

	if (fflush(script) || fseek(script, 0, SEEK_SET))
		return pmemu_fail_errno(err, "cannot write gnuplot's script");
	status = run_in_utf8(streams, &exec_error, err);
	if (exec_error)
		return pmemu_fail(
			err, exec_error,
			"cannot run gnuplot: %s; apt install gnuplot-nox, or dnf install gnuplot",
			strerror(exec_error));
	if (status > EXIT_SIGNAL_BASE)
		return pmemu_fail(err, EINTR, "gnuplot was killed: %s",
				  strsignal(status - EXIT_SIGNAL_BASE));
	if (status > 0)
		return pmemu_fail(
			err, EIO,
			"gnuplot ended with status %d; .png and .pdf need one that was built with cairo",
			status);
	return status;
}

static int pass_on(FILE *file, gnuplot_sink *take, void *context,
		   struct pmemu_error *err)
{
	off_t size = fflush(file) ? -1 : lseek(fileno(file), 0, SEEK_END);
	void *bytes = size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE,
				      fileno(file), 0) :
				 MAP_FAILED;
	int status;

	if (bytes == MAP_FAILED)
		return pmemu_fail(err, EIO, "gnuplot drew nothing");
	status = take(context, bytes, size, err);
	munmap(bytes, size);
	return status;
}

int gnuplot_draw(struct gnuplot *figure, gnuplot_sink *take, void *context,
		 struct pmemu_error *err)
{
	FILE *picture = open_scratch(err);
	int status = picture ?
			     run_gnuplot(figure->script, fileno(picture), err) :
			     -1;

	fclose(figure->script);
	if (!status && take)
		status = pass_on(picture, take, context, err);
	if (picture)
		fclose(picture);
	return status;
}

int gnuplot_hand_over(struct gnuplot *figure, gnuplot_sink *take, void *context,
		      struct pmemu_error *err)
{
	int status = pass_on(figure->script, take, context, err);

	fclose(figure->script);
	return status;
}

int gnuplot_save(void *path, const void *bytes, size_t size,
		 struct pmemu_error *err)
{
	FILE *file = fopen(path, "we");
	bool written = file && fwrite(bytes, 1, size, file) == size;

	if (file && !fclose(file) && written)
		return 0;
	return pmemu_fail_errno(err, "cannot write to '%s'",
				(const char *)path);
}

int gnuplot_check(const char *path, struct pmemu_error *err)
{
	struct gnuplot figure;

	if (gnuplot_open(&figure, path, err))
		return -1;
	gnuplot_put_frame(&figure, GNUPLOT_PANEL_HEIGHT);
	return gnuplot_draw(&figure, NULL, NULL, err);
}
