// SPDX-License-Identifier: GPL-2.0
/* A figure's numbers: a table for each panel, with a row for each x and a column for each series. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/plot/figure.h"

#define DIGITS 3
#define MAX_DECIMALS 12

struct markup {
	const char *row_begins, *cell_ends, *row_ends;
	const char *plus_minus, *to, *minus;
	void (*put_letter)(FILE *out, char letter);
	void (*begin)(FILE *out, size_t nr_series);
	void (*rule)(FILE *out, size_t nr_series);
	const char *end;
};

static void put_text(FILE *out, const struct markup *markup, const char *text)
{
	while (*text)
		markup->put_letter(out, *text++);
}

static int decimals_for(double value, int digits)
{
	return value && isfinite(value) ?
		       fmax(0, fmin(MAX_DECIMALS,
				    digits - 1 - floor(log10(fabs(value))))) :
		       0;
}

static void put_number(FILE *out, const struct markup *markup,
		       const char *before, int decimals, double value)
{
	fprintf(out, "%s%s%.*f", before, value < 0 ? markup->minus : "",
		decimals, fabs(value));
}

static void put_mark(FILE *out, const struct markup *markup,
		     const struct plot_mark *mark, bool median)
{
	double spread = (mark->high - mark->low) / 2;
	int decimals = decimals_for(mark->y, DIGITS);

	/* So that a narrow interval is not shown as none. */
	decimals = fmax(decimals, fmin(decimals_for(spread, 1), decimals + 2));
	put_number(out, markup, "", decimals, mark->y);
	if (mark->nr_runs < 2 || isnan(spread))
		return;
	if (!median) {
		put_number(out, markup, markup->plus_minus, decimals, spread);
		return;
	}
	put_number(out, markup, " (", decimals, mark->low);
	put_number(out, markup, markup->to, decimals, mark->high);
	fputc(')', out);
}

static void put_heading(FILE *out, const struct markup *markup,
			const struct plot_figure *figure,
			const struct plot_panel *panel)
{
	put_text(out, markup, panel->title);
	fputs(*panel->title ? ": " : "", out);
	put_text(out, markup, panel->y_label);
	fputs(", as ", out);
	put_text(out, markup, plot_statistic_name(figure->options));
	fputs("\n\n", out);
	markup->begin(out, figure->nr_series);
	fputs(markup->row_begins, out);
	put_text(out, markup, figure->x_label);
	for (size_t i = 0; i < figure->nr_series; i++) {
		fputs(markup->cell_ends, out);
		put_text(out, markup,
			 *figure->series[i].title ? figure->series[i].title :
						    panel->y_label);
	}
	fputs(markup->row_ends, out);
	markup->rule(out, figure->nr_series);
}

/* @next has each series' first mark in the panel, or NULL. */
static void put_rows(FILE *out, const struct markup *markup,
		     const struct plot_figure *figure,
		     const struct plot_mark **next)
{
	for (size_t tick = 0; tick < figure->nr_ticks; tick++) {
		fputs(markup->row_begins, out);
		if (figure->kind == PLOT_LINES)
			fprintf(out, "%s%.15g",
				figure->ticks[tick].x < 0 ? markup->minus : "",
				fabs(figure->ticks[tick].x));
		else
			put_text(out, markup, figure->ticks[tick].text);
		for (size_t i = 0; i < figure->nr_series; i++) {
			const struct plot_mark *mark = next[i];

			fputs(markup->cell_ends, out);
			if (!mark ||
			    (mark->tick != tick && !figure->series[i].is_level))
				continue;
			put_mark(out, markup, mark, figure->options->median);
			if (!figure->series[i].is_level)
				next[i] =
					mark + 1 < figure->marks + figure->nr_marks &&
							mark[1].panel ==
								mark->panel &&
							mark[1].series == i ?
						mark + 1 :
						NULL;
		}
		fputs(markup->row_ends, out);
	}
}

static void put_tables(FILE *out, const struct markup *markup,
		       const struct plot_figure *figure)
{
	for (size_t panel = 0; panel < figure->nr_panels; panel++) {
		const struct plot_mark **first =
			must_allocate(figure->nr_series, sizeof(*first));

		for (size_t i = figure->nr_marks; i--;)
			if (figure->marks[i].panel == panel)
				first[figure->marks[i].series] =
					&figure->marks[i];
		fputs(panel ? "\n" : "", out);
		put_heading(out, markup, figure, &figure->panels[panel]);
		put_rows(out, markup, figure, first);
		fputs(markup->end, out);
		free(first);
	}
}

static void put_markdown_letter(FILE *out, char letter)
{
	fprintf(out, "%s%c", strchr("\\`*_[]<>|&~$#!", letter) ? "\\" : "",
		letter);
}

static void begin_markdown(FILE *out __attribute__((unused)),
			   size_t nr_series __attribute__((unused)))
{
}

static void rule_markdown(FILE *out, size_t nr_series)
{
	fputs("|---|", out);
	while (nr_series--)
		fputs("--:|", out);
	fputc('\n', out);
}

void plot_put_markdown(FILE *out, const void *figure)
{
	static const struct markup markdown = {
		"| ",
		" | ",
		" |\n",
		" \u00b1 ",
		" to ",
		"-",
		put_markdown_letter,
		begin_markdown,
		rule_markdown,
		"",
	};

	put_tables(out, &markdown, figure);
}

static void put_latex_letter(FILE *out, char letter)
{
	static const char letters[] = "\\~^<>|";
	static const char *const names[] = { "backslash",   "asciitilde",
					     "asciicircum", "less",
					     "greater",	    "bar" };
	const char *named = strchr(letters, letter);

	if (named)
		fprintf(out, "\\text%s{}", names[named - letters]);
	else if (strchr("#$%&_{}", letter))
		fprintf(out, "\\%c", letter);
	/* After a row's end these would be its options, and two hyphens are a dash. */
	else if (strchr("[*-", letter))
		fprintf(out, "{%c}", letter);
	else
		fputc(letter, out);
}

static void begin_latex(FILE *out, size_t nr_series)
{
	fprintf(out, "\\begin{tabular}{l*{%zu}{r}}\n\\hline\n", nr_series);
}

static void rule_latex(FILE *out, size_t nr_series __attribute__((unused)))
{
	fputs("\\hline\n", out);
}

void plot_put_latex(FILE *out, const void *figure)
{
	static const struct markup latex = {
		"",
		" & ",
		" \\\\\n",
		" $\\pm$ ",
		" to ",
		"$-$",
		put_latex_letter,
		begin_latex,
		rule_latex,
		"\\hline\n\\end{tabular}\n",
	};

	put_tables(out, &latex, figure);
}

static void put_text_cell(FILE *out, const char *text)
{
	print_csv_text(out, text);
	fputc('\t', out);
}

static void put_number_cell(FILE *out, double value)
{
	if (!isnan(value))
		fprintf(out, "%.10g", value);
	fputc('\t', out);
}

void plot_put_data(FILE *out, const void *context)
{
	const struct plot_figure *figure = context;

	fprintf(out, "quantity\tpanel\tseries\tx\t%s\tlow\thigh\truns\n",
		figure->options->median ? "median" : "mean");
	for (size_t i = 0; i < figure->nr_marks; i++) {
		const struct plot_mark *mark = &figure->marks[i];

		put_text_cell(out, figure->panels[mark->panel].y_label);
		put_text_cell(out, figure->panels[mark->panel].title);
		put_text_cell(out, figure->series[mark->series].title);
		if (figure->series[mark->series].is_level)
			put_text_cell(out, "");
		else if (figure->kind == PLOT_LINES ||
			 figure->kind == PLOT_TIMELINE)
			put_number_cell(out, mark->x);
		else
			put_text_cell(out, figure->ticks[mark->tick].text);
		put_number_cell(out, mark->y);
		put_number_cell(out, mark->low);
		put_number_cell(out, mark->high);
		fprintf(out, "%zu\n", mark->nr_runs);
	}
}
