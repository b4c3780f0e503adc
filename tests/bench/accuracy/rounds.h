/* SPDX-License-Identifier: GPL-2.0 */
/* A row of a table: truth, emulation and truth again take turns until the noise is small. */
#ifndef BENCH_ROUNDS_H
#define BENCH_ROUNDS_H

#include "tests/bench/accuracy/trial.h"

#define MAX_ROUNDS 100
/* In place of a figure's index. */
#define PAID_RATIO (-1)
/* Below this, slow memory is too small a part of the run for the row to show much. */
#define MIN_SLOWDOWN 1.3

enum mode {
	TRUTH,
	EMULATED,
	TRUTH_AGAIN,
	NATIVE,
	NR_MODES
};

struct series {
	struct outcome runs[MAX_ROUNDS];
	int count;
};

struct bench_row {
	const char *name;
	struct trial trial;
	/* 0 for a figure with no target. */
	double limit_pct[MAX_FIGURES];
	int min_rounds, max_rounds;
	struct series series[NR_MODES];
};

/*
 * For getopt(): -n NAME, -f FIGURE[:LIMIT_PCT], -p PID[:LATENCY_NS], -r MAX_ROUNDS,
 * -s PRELOAD, -e PROGRAM.
 */
#define ROW_OPTIONS "+n:f:p:r:s:e:"

/* Both exit on a bad command line. */
void row_option(struct bench_row *row, int option, char *value);
void row_measure(struct bench_row *row, char **command);

double median(const struct bench_row *row, enum mode mode, int figure);
double slowdown(const struct bench_row *row, int figure);
double error_pct(const struct bench_row *row, enum mode mode, int figure);
double noise_pct(const struct bench_row *row, int figure);

#endif
