// SPDX-License-Identifier: GPL-2.0
/* What a sweep shows in the terminal: its progress, then a bar chart. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tools/lib/report/findings.h"
#include "tools/lib/report/report.h"
#include "tools/lib/base/text.h"
#include "tools/pmemuctl/sweep/sweep.h"

#define ERASE_LINE "\r\033[K"
#define BAR "########################"
#define BAR_WIDTH ((int)strlen(BAR))
/* So that the line of progress fits 80 columns. */
#define PROGRESS_WIDTH 12
#define BAR_LABEL_BYTES 26

static struct pmemu_quantity format_value(double value, size_t quantity)
{
	struct pmemu_quantity out;

	if (quantity == SWEEP_TIME)
		return pmemu_format_ns(value * 1e9);
	snprintf(out.text, sizeof(out.text),
		 fabs(value) >= 1e5 && fabs(value) < 1e12 ? "%.0f" : "%.5g",
		 value);
	return out;
}

static bool is_on_terminal(const struct sweep_file *file)
{
	return file->stream && isatty(fileno(file->stream));
}

/* Results on the terminal show the progress, and a bar would overwrite them. */
static bool has_bar(const struct sweep *sweep)
{
	return isatty(STDERR_FILENO) && !is_on_terminal(&sweep->csv) &&
	       !is_on_terminal(&sweep->json);
}

/* Empty while the pace is not known. */
static struct pmemu_description time_left(const struct sweep *sweep,
					  double ns_per_run)
{
	long seconds =
		lround(ns_per_run * (sweep->nr_slots - sweep->nr_done) / 1e9);
	struct pmemu_description out = {};

	if (seconds)
		snprintf(out.text, sizeof(out.text),
			 ", %s %ld:%02ld:%02ld to go",
			 sweep->options->precision ? "at least" : "about",
			 seconds / 3600, seconds / 60 % 60, seconds % 60);
	return out;
}

void sweep_show_progress(const struct sweep *sweep, const char *what,
			 double ns_per_run)
{
	size_t total = sweep->nr_slots, done = sweep->nr_done;
	char *text;

	if (!has_bar(sweep))
		return;
	text = pmemu_text_escape(strndupa(what, BAR_LABEL_BYTES));
	fprintf(stderr, ERASE_LINE "[%-*.*s] %zu/%zu%s, %.*s", PROGRESS_WIDTH,
		(int)(PROGRESS_WIDTH * done / total), BAR, done, total,
		time_left(sweep, ns_per_run).text, BAR_LABEL_BYTES, text ?: "");
	free(text);
}

/* A log gets a line for each run, and a terminal one for each that went wrong. */
void sweep_show_run(const struct sweep *sweep, const struct sweep_run *run,
		    double ns_per_run)
{
	bool is_terminal = isatty(STDERR_FILENO);

	if (has_bar(sweep))
		fputs(ERASE_LINE, stderr);
	else if (is_terminal)
		return;
	if (!run || (is_terminal && run->outcome == PMEMU_OUTCOME_OK))
		return;
	if (run->round)
		fprintf(stderr, "[%zu/%zu] ",
			sweep->nr_done +
				!sweep_slot(sweep, run->point, run->round)
					 ->done,
			sweep->nr_slots);
	else
		fputs("[warm-up] ", stderr);
	if (run->outcome == PMEMU_OUTCOME_OK)
		pmemu_print_line(
			stderr, "%s: %s%s", sweep_label(sweep, run->point).text,
			format_value(run->values[SWEEP_TIME], SWEEP_TIME).text,
			time_left(sweep, ns_per_run).text);
	else
		pmemu_print_line(stderr, "%s: %s: %s",
				 sweep_label(sweep, run->point).text,
				 pmemu_outcome_name(run->outcome), run->reason);
}

void sweep_show_batch(const struct sweep *sweep, const char *what,
		      double ns_per_run)
{
	fprintf(stderr, "[%zu/%zu] %s%s\n", sweep->nr_done, sweep->nr_slots,
		what, time_left(sweep, ns_per_run).text);
}

static void print_row(FILE *out, const struct sweep *sweep, size_t point,
		      size_t quantity, double longest)
{
	const struct pmemu_statistics row =
		pmemu_tally_statistics(sweep_tally(sweep, point, quantity));
	double ratio = sweep_ratio(sweep, point, quantity).median;
	size_t bad = sweep->points[point].nr_bad;

	if (!row.count) {
		fprintf(out, " %10s", bad ? "no good run" : "not run");
	} else {
		fprintf(out, " %10s", format_value(row.median, quantity).text);
		if (row.count > 1 && row.median)
			fprintf(out, " %6.1f%%",
				100 * (row.most - row.least) /
					fabs(row.median));
		else
			fprintf(out, " %7s", "-");
		if (isfinite(ratio))
			fprintf(out, " %8.2fx", ratio);
		else
			fprintf(out, " %9s", "-");
		fprintf(out, "  %.*s",
			row.median > 0 ?
				(int)(BAR_WIDTH * (row.median / longest) +
				      0.5) :
				0,
			BAR);
	}
	if (bad)
		fprintf(out, " (%zu of %zu runs left out)", bad,
			row.count + bad);
	fputc('\n', out);
}

/* Returns its width. */
static int print_label(FILE *out, const struct sweep *sweep, size_t point,
		       int width)
{
	char *text = pmemu_text_escape(sweep_label(sweep, point).text);
	int own = text ? strlen(text) : 0;

	if (out)
		fprintf(out, "  %-*s", width, text ?: "");
	free(text);
	return own;
}

static void print_quantity(FILE *out, const struct sweep *sweep,
			   size_t quantity)
{
	double longest = 0;
	int width = 0;

	for (size_t i = 0; i < sweep->nr_points; i++) {
		int own = print_label(NULL, sweep, i, 0);

		width = MAX(width, own);
		longest = fmax(longest, pmemu_tally_statistics(
						sweep_tally(sweep, i, quantity))
						.median);
	}
	fprintf(out, "\n%s\n  %-*s %10s %7s %9s\n",
		quantity == SWEEP_TIME ?
			"Run time" :
			sweep_quantity_name(sweep->options, quantity),
		width, "", "median", "spread", "vs native");
	for (size_t i = 0; i < sweep->nr_points; i++) {
		print_label(out, sweep, i, width);
		print_row(out, sweep, i, quantity, longest);
	}
}

/* The figures that are the same at every point. */
static void print_constants(FILE *out, const struct sweep *sweep)
{
	const struct pmemu_device *device = &sweep->memories[1].device;
	u32 constant = pmemu_device_settings(device) & PMEMU_AXES;
	const char *name = sweep->options->nr_devices == 1 ?
				   *sweep->options->devices :
				   "";

	pmemu_for_each_axis(attr)
		for (size_t i = 2; i < sweep->nr_memories; i++)
			if (pmemu_figure_get(&sweep->memories[i].device,
					     attr) !=
			    pmemu_figure_get(device, attr))
				constant &= ~BIT(attr);
	if (constant)
		pmemu_print_line(out, "  throughout   %s%s%s", name,
				 *name ? ": " : "",
				 pmemu_figures_describe(constant, device).text);
}

struct remark_printer {
	FILE *out;
	struct pmemu_findings last;
};

/* The method has shown the last run's notes, as if they were those of all. */
static void print_remark(void *context, const char *kind, const char *text,
			 const char *runs)
{
	const struct remark_printer *printer = context;

	if (!*runs && printer->last.model && !strcmp(kind, "left out"))
		return;
	for (size_t i = 0; !*runs && i < printer->last.notes.count; i++)
		if (!strcmp(text, printer->last.notes.text[i]))
			return;
	pmemu_print_line(printer->out, "  %-12s %s%s", kind, runs, text);
}

void sweep_print_chart(FILE *out, const struct sweep *sweep)
{
	struct pmemu_description models = sweep_models(sweep);
	struct remark_printer printer = { .out = out };

	if (sweep->host)
		pmemu_report_host(out, sweep->host);
	else
		pmemu_print_line(out, "pmemu on %zu of Slurm's nodes, model %s",
				 json_object_size(sweep->hosts),
				 *models.text ? models.text : "none");
	print_constants(out, sweep);
	if (sweep->host) {
		pmemu_report_method(out, &sweep->method);
		print_placement(out, &sweep->placement);
		pmemu_findings_derive(&sweep->method, &printer.last);
	}
	if (json_object_size(sweep->cpus) > 1)
		pmemu_print_line(
			out,
			"  warning      the nodes have unlike CPUs, so only the ratios compare; give --sbatch a --constraint or a --partition");
	if (strchr(models.text, ','))
		pmemu_print_line(
			out,
			"  warning      the points have different models (%s); give --model for one throughout",
			models.text);
	else if (sweep->mixes_signals)
		pmemu_print_line(
			out,
			"  warning      the model has other signals at some points, for want of counters; give --model stalls for the same throughout");
	sweep_for_each_remark(sweep, print_remark, &printer);
	for (size_t i = 0; i <= sweep->options->nr_metrics; i++)
		print_quantity(out, sweep, i);
}
