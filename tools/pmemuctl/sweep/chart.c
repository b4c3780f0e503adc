// SPDX-License-Identifier: GPL-2.0
/* What a sweep shows in the terminal: its progress, then a bar chart. */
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

void sweep_show_progress(const struct sweep *sweep, size_t point,
			 double ns_per_run)
{
	size_t total = sweep_nr_slots(sweep), done = sweep->nr_done;

	if (!has_bar(sweep))
		return;
	fprintf(stderr, ERASE_LINE "[%-*.*s] %zu/%zu %.20s", BAR_WIDTH,
		(int)(BAR_WIDTH * done / total), BAR, done, total,
		sweep->points[point].label);
	if (ns_per_run)
		fprintf(stderr, ", about %.0fs to go",
			ns_per_run * (total - done) / 1e9);
}

/* A log gets a line for each run, and a terminal one for each that went wrong. */
void sweep_show_run(const struct sweep *sweep, const struct sweep_run *run)
{
	bool is_terminal = isatty(STDERR_FILENO);
	const struct sweep_slot *slot;

	if (has_bar(sweep))
		fputs(ERASE_LINE, stderr);
	else if (is_terminal)
		return;
	if (!run || (is_terminal && run->outcome == SWEEP_OK))
		return;
	slot = &sweep->points[run->point].slots[run->round - 1];
	fprintf(stderr, "[%zu/%zu] %s: ", sweep->nr_done + !slot->done,
		sweep_nr_slots(sweep), sweep->points[run->point].label);
	if (run->outcome == SWEEP_OK)
		pmemu_print_line(
			stderr, "%s",
			format_value(run->values[SWEEP_TIME], SWEEP_TIME).text);
	else
		pmemu_print_line(stderr, "%s: %s",
				 sweep_outcome_name(run->outcome), run->reason);
}

static void print_row(FILE *out, const struct sweep_summary *row,
		      size_t quantity, double native, double longest)
{
	if (!row->good) {
		fprintf(out, " %10s", row->bad ? "no good run" : "not run");
	} else {
		fprintf(out, " %10s", format_value(row->median, quantity).text);
		if (row->good > 1 && row->median)
			fprintf(out, " %6.1f%%",
				100 * (row->most - row->least) /
					fabs(row->median));
		else
			fprintf(out, " %7s", "-");
		if (isfinite(row->median / native))
			fprintf(out, " %8.2fx", row->median / native);
		else
			fprintf(out, " %9s", "-");
		fprintf(out, "  %.*s",
			row->median > 0 ?
				(int)(BAR_WIDTH * (row->median / longest) +
				      0.5) :
				0,
			BAR);
	}
	if (row->bad)
		fprintf(out, " (%zu of %zu runs left out)", row->bad,
			row->good + row->bad);
	fputc('\n', out);
}

static void print_quantity(FILE *out, const struct sweep *sweep,
			   size_t quantity)
{
	struct sweep_summary rows[ARRAY_SIZE(sweep->points)] = {};
	double longest = 0;
	int width = 0;

	for (size_t i = 0; i < sweep->nr_points; i++) {
		rows[i] = sweep_summarize(sweep, i, quantity);
		width = MAX(width, (int)strlen(sweep->points[i].label));
		if (rows[i].median > longest)
			longest = rows[i].median;
	}
	fprintf(out, "\n%s\n  %-*s %10s %7s %9s\n",
		quantity == SWEEP_TIME ?
			"Run time" :
			sweep_quantity_name(sweep->options, quantity),
		width, "", "median", "spread", "vs native");
	for (size_t i = 0; i < sweep->nr_points; i++) {
		fprintf(out, "  %-*s", width, sweep->points[i].label);
		print_row(out, &rows[i], quantity, rows[0].median, longest);
	}
}

/* The figures that are the same at every point. */
static void print_constants(FILE *out, const struct sweep *sweep)
{
	const struct pmemu_device *device = &sweep->points[1].device;
	u32 constant = pmemu_device_settings(device) & PMEMU_AXES;
	const char *name = sweep->args->device.name;

	pmemu_for_each_axis(attr)
		for (size_t i = 2; i < sweep->nr_points; i++)
			if (pmemu_figure_get(&sweep->points[i].device, attr) !=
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

	if (!*runs && !strcmp(kind, "left out"))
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

	pmemu_report_host(out, sweep->host);
	print_constants(out, sweep);
	pmemu_report_method(out, &sweep->method);
	print_placement(out, &sweep->placement);
	if (strchr(models.text, ','))
		pmemu_print_line(
			out,
			"  warning      the points have different models (%s); give --model for one throughout",
			models.text);
	else if (sweep->mixes_signals)
		pmemu_print_line(
			out,
			"  warning      the model has other signals at some points, for want of counters; give --model stalls for the same throughout");
	pmemu_findings_derive(&sweep->method, &printer.last);
	sweep_for_each_remark(sweep, print_remark, &printer);
	for (size_t i = 0; i <= sweep->options->nr_metrics; i++)
		print_quantity(out, sweep, i);
}
