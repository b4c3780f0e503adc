// SPDX-License-Identifier: GPL-2.0
#include "tests/bench/accuracy/rounds.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/samples.h"

#define NATIVE_RUNS 3
/* For normal samples, a median's standard error is this times IQR / sqrt(n). */
#define MEDIAN_ERROR_PER_IQR 0.93

static struct pmemu_summary summarize(const struct series *series, int figure)
{
	double samples[MAX_ROUNDS];

	for (int i = 0; i < series->count; i++)
		samples[i] = figure == PAID_RATIO ? series->runs[i].paid_ratio :
						    series->runs[i].ns[figure];
	return pmemu_summarize(samples, series->count);
}

double median(const struct bench_row *row, enum mode mode, int figure)
{
	return summarize(&row->series[mode], figure).median;
}

double slowdown(const struct bench_row *row, int figure)
{
	return median(row, TRUTH, figure) / median(row, NATIVE, figure);
}

double error_pct(const struct bench_row *row, enum mode mode, int figure)
{
	double truth = (median(row, TRUTH, figure) +
			median(row, TRUTH_AGAIN, figure)) /
		       2;

	return 100 * (median(row, mode, figure) / truth - 1);
}

/* Two medians can agree by luck, so the standard error is a floor. */
double noise_pct(const struct bench_row *row, int figure)
{
	double again = median(row, TRUTH_AGAIN, figure) /
			       median(row, TRUTH, figure) -
		       1;
	double spread = hypot(summarize(&row->series[TRUTH], figure).noise,
			      summarize(&row->series[EMULATED], figure).noise);

	return 100 * fmax(fabs(again), MEDIAN_ERROR_PER_IQR * spread /
					       sqrt(row->series[TRUTH].count));
}

static bool is_quiet(const struct bench_row *row)
{
	for (int i = 0; i < row->trial.nr_figures; i++)
		if (row->limit_pct[i] &&
		    noise_pct(row, i) > row->limit_pct[i] / 3)
			return false;
	return true;
}

static void run(struct bench_row *row, enum mode mode)
{
	struct series *series = &row->series[mode];
	const struct trial *trial = &row->trial;
	struct outcome *outcome = &series->runs[series->count++];

	if (mode == EMULATED)
		*outcome = run_emulated(trial);
	else
		*outcome = mode == NATIVE ? run_native(trial) :
					    run_truth(trial);
}

void row_measure(struct bench_row *row, char **command)
{
	if (!row->name || !row->trial.nr_figures || !*command)
		errx(2, "a row needs -n NAME, -f FIGURE and a command");
	trial_open(&row->trial, command);
	/* Fills the page cache and QEMU's translations. */
	run_native(&row->trial);

	for (int round = 0; round < row->max_rounds; round++) {
		if (round >= row->min_rounds && is_quiet(row))
			break;
		if (round < NATIVE_RUNS)
			run(row, NATIVE);
		for (int turn = 0; turn < NATIVE; turn++)
			run(row, (round + turn) % NATIVE);
	}
}

void row_option(struct bench_row *row, int option, char *value)
{
	struct trial *trial = &row->trial;

	if (option == 'n') {
		row->name = value;
	} else if (option == 's') {
		trial->preload = value;
	} else if (option == 'e') {
		trial->rebuilt = value;
	} else if (option == 'r') {
		row->max_rounds = atoi(value);
		if (row->max_rounds < 1 || row->max_rounds > MAX_ROUNDS)
			errx(2, "-r takes 1 to %d", MAX_ROUNDS);
	} else if (option == 'f' && trial->nr_figures < MAX_FIGURES) {
		trial->figures[trial->nr_figures] = strsep(&value, ":");
		row->limit_pct[trial->nr_figures++] = value ? atof(value) : 0;
	} else if (option == 'p' && trial->nr_neighbours < MAX_NEIGHBOURS) {
		struct neighbour *next =
			&trial->neighbours[trial->nr_neighbours++];

		if (sscanf(value, "%u:%u", &next->pid, &next->latency_ns) < 1)
			errx(2, "-p takes PID[:LATENCY_NS]");
	} else {
		errx(2, "bad option, or too many of one");
	}
}
