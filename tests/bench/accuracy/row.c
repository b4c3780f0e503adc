// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: accuracy-row -n NAME -l LATENCY_NS -f FIGURE[:LIMIT_PCT]... [-p PID:LATENCY_NS]...
 *			[-r MAX_ROUNDS] [-s PRELOAD] -- COMMAND...
 *
 * Prints a row of the accuracy table for each figure. Truth, emulation and truth
 * again take turns until the noise is small enough.
 */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/bench/accuracy/rounds.h"

static u32 latency_ns(const struct bench_row *row)
{
	return row->trial.setup.device.read_latency_ns;
}

static const char *verdict(const struct bench_row *row, int figure)
{
	double error = fabs(error_pct(row, EMULATED, figure));
	double limit = row->limit_pct[figure];

	if (!limit)
		return "no target";
	if (slowdown(row, figure) < MIN_SLOWDOWN &&
	    latency_ns(row) != LAB_DRAM_NS)
		return "proves nothing";
	/* The right sum does not excuse an error that the noise cannot explain. */
	if (error > limit + 2 * noise_pct(row, figure))
		return "MISSED";
	if (noise_pct(row, figure) > limit)
		return fabs(median(row, EMULATED, PAID_RATIO) - 1) <=
				       limit / 100 ?
			       "too noisy; paid met" :
			       "too noisy; paid MISSED";
	return error <= limit ? "met" : "MISSED";
}

static void print(const struct bench_row *row, int figure)
{
	double paid_ratio = median(row, EMULATED, PAID_RATIO);
	bool several = row->trial.nr_figures > 1;
	char name[96], paid[16] = "", limit[16] = "";

	snprintf(name, sizeof(name), "%s%s%s", row->name, several ? ", " : "",
		 several ? row->trial.figures[figure] : "");
	if (paid_ratio)
		snprintf(paid, sizeof(paid), "%+.1f", 100 * (paid_ratio - 1));
	if (row->limit_pct[figure])
		snprintf(limit, sizeof(limit), "%.0f", row->limit_pct[figure]);
	printf("| %-34s | %4u | %9.4g | %5.2f | %+6.1f | %5.1f | %5s | %6d | %5s | %s |\n",
	       name, latency_ns(row), median(row, NATIVE, figure) / 1e6,
	       slowdown(row, figure), error_pct(row, EMULATED, figure),
	       noise_pct(row, figure), paid, row->series[TRUTH].count, limit,
	       verdict(row, figure));
}

int main(int argc, char **argv)
{
	static struct bench_row row = {
		.min_rounds = 5,
		.max_rounds = 9,
	};
	int option;

	while ((option = getopt(argc, argv, ROW_OPTIONS "l:")) != -1) {
		if (option == 'l')
			row.trial.setup.device.read_latency_ns = atoi(optarg);
		else
			row_option(&row, option, optarg);
	}
	if (latency_ns(&row) < LAB_DRAM_NS)
		errx(2, "-l takes %d ns or more", LAB_DRAM_NS);
	row.trial.is_bystander = latency_ns(&row) == LAB_DRAM_NS;

	row_measure(&row, argv + optind);
	for (int figure = 0; figure < row.trial.nr_figures; figure++)
		print(&row, figure);
	return 0;
}
