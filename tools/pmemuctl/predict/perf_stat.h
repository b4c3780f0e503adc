/* SPDX-License-Identifier: GPL-2.0 */
/* The saved output of one `perf stat` command. */
#ifndef PMEMUCTL_PREDICT_PERF_STAT_H
#define PMEMUCTL_PREDICT_PERF_STAT_H

#include <stdio.h>

#include "tools/lib/base/error.h"
#include "tools/pmemuctl/predict/perf_stat_line.h"

#define PMEMU_PERF_STAT_MAX_BYTES (16 << 20)

struct pmemu_perf_stat;

/* All that the file says of one event, in one mode and on one PMU. */
struct pmemu_perf_count {
	/* The most informative of its lines, and the first line that has it. */
	enum pmemu_perf_state state;
	unsigned int line;
	/* An event that was asked for twice is counted twice. */
	unsigned int copies;
	double mean;
	double least;
	double most;
	/* The share of the time in which it had a counter, or NaN. */
	double running;
	/* The intervals and CPUs that add up to it; 0 for totals and threads. */
	unsigned int parts;
	bool of_cpus;
};

/* Reads to the end. Refuses binary data and the output of several commands. */
struct pmemu_perf_stat *pmemu_perf_stat_read(FILE *file,
					     struct pmemu_error *err);
void pmemu_perf_stat_free(struct pmemu_perf_stat *stat);

struct pmemu_perf_count pmemu_perf_stat_count(
	const struct pmemu_perf_stat *stat,
	const struct pmemu_perf_event *event,
	struct pmemu_perf_spelling spelling);

/* Whether the heading says that CPUs were counted, and not a program. */
bool pmemu_perf_stat_is_of_cpus(const struct pmemu_perf_stat *stat);

/* User plus system time. 0 unless it is the text form of a single run. */
double pmemu_perf_stat_cpu_seconds(const struct pmemu_perf_stat *stat);

/* The event task-clock or cpu-clock, in seconds. */
struct pmemu_perf_count pmemu_perf_stat_clock(
	const struct pmemu_perf_stat *stat);

#endif
