/* SPDX-License-Identifier: GPL-2.0 */
/* One line of `perf stat` output, in its text, -x or -j form. */
#ifndef PMEMUCTL_PREDICT_PERF_STAT_LINE_H
#define PMEMUCTL_PREDICT_PERF_STAT_LINE_H

#include "tools/pmemuctl/predict/perf_stat_name.h"

/* From the least to the most informative. */
enum pmemu_perf_state {
	PMEMU_PERF_ABSENT,
	PMEMU_PERF_UNREADABLE,
	PMEMU_PERF_NOT_SUPPORTED,
	PMEMU_PERF_NOT_COUNTED,
	PMEMU_PERF_COUNTED,
};

/* What a count is of. */
struct pmemu_perf_scope {
	/* Tells one interval, CPU or thread from another; 0 for a whole run. */
	u64 id;
	bool of_cpus;
	bool of_thread;
};

struct pmemu_perf_reading {
	enum pmemu_perf_state state;
	struct pmemu_perf_spelling spelling;
	struct pmemu_perf_scope scope;
	/* Text comes first: a log's prefix, or the program's own words. */
	bool has_prefix;
	/* A time is in seconds. */
	double value;
	/* The share of the time in which it had a counter, or NaN. */
	double running;
};

/* What the line says of the event. Its blanks and digit groups are ASCII. */
struct pmemu_perf_reading pmemu_perf_line_read(
	const char *line, const struct pmemu_perf_event *event);

#endif
