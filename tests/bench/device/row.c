// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: device-row -n NAME -f FIGURE:LIMIT_PCT [-c] [-p PID] [-r MAX_ROUNDS]
 *		     [-s PRELOAD] [-e PROGRAM] DEVICE-OPTIONS -- COMMAND...
 *
 * Prints a row of the device table, under the model that pmemu chooses. -c marks
 * a control: a command that the device is not meant to slow.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/accuracy/rounds.h"

static const char *verdict(const struct bench_row *row, bool is_control)
{
	double limit = row->limit_pct[0];
	double error = fabs(error_pct(row, EMULATED, 0));
	double noise = noise_pct(row, 0);

	if (noise > limit && error < limit + noise)
		return "too noisy";
	if (error > limit)
		return "MISSED";
	return is_control || slowdown(row, 0) >= MIN_SLOWDOWN ?
		       "met" :
		       "proves nothing";
}

int main(int argc, char **argv)
{
	static const struct option options[] = { SETUP_OPTIONS, { NULL } };
	static struct bench_row row = { .min_rounds = 3, .max_rounds = 7 };
	bool is_control = false;
	int option, index;

	while ((option = getopt_long(argc, argv, ROW_OPTIONS "c", options,
				     &index)) != -1) {
		if (option == SETUP_OPTION)
			setup_add(&row.trial.setup, options[index].name,
				  optarg);
		else if (option == 'c')
			is_control = true;
		else
			row_option(&row, option, optarg);
	}
	setup_finish(&row.trial.setup);

	row_measure(&row, argv + optind);
	printf("| %s | %-43s | %9.3g | %5.2f | %+6.1f | %5.1f | %6d | %5.0f | %s |\n",
	       getenv("PMEMU_LAB_CPU"), row.name, median(&row, NATIVE, 0) / 1e6,
	       slowdown(&row, 0), error_pct(&row, EMULATED, 0),
	       noise_pct(&row, 0), row.series[TRUTH].count, row.limit_pct[0],
	       verdict(&row, is_control));
	return 0;
}
