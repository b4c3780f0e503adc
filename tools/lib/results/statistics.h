/* SPDX-License-Identifier: GPL-2.0 */
/* What the runs of a point come to, by themselves and against their baseline. */
#ifndef PMEMU_RESULTS_STATISTICS_H
#define PMEMU_RESULTS_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

struct pmemu_measurement {
	double value;
	/* A small number that tells the machines apart. */
	unsigned int host;
};

/* It starts as zeros. Its statistics take no longer with more runs. */
struct pmemu_tally {
	/* Ascending. */
	struct pmemu_measurement *items;
	size_t count;
	double mean, squares;
	bool has_several_hosts;
};

/* Those that there are too few runs for are NAN. */
struct pmemu_statistics {
	size_t count;
	double median, least, most;
	double mean;
	/* Half of the mean's confidence interval, at 95% by Student's t. */
	double margin;
};

/* Fails only if memory ran out. */
int pmemu_tally_add(struct pmemu_tally *tally, double value, unsigned int host);
void pmemu_tally_free(struct pmemu_tally *tally);

struct pmemu_statistics pmemu_tally_statistics(const struct pmemu_tally *tally);

/*
 * Of each run over the baseline of its own host, and without those whose host has none.
 * The median is against that baseline's median. The mean is against its mean, whose
 * uncertainty is in the margin.
 */
struct pmemu_statistics pmemu_tally_ratio(const struct pmemu_tally *tally,
					  const struct pmemu_tally *baseline);

#endif
