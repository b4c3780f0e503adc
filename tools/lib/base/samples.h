/* SPDX-License-Identifier: GPL-2.0 */
/* Statistics that a few disturbed rounds cannot move. */
#ifndef PMEMU_BASE_SAMPLES_H
#define PMEMU_BASE_SAMPLES_H

#include <stddef.h>

struct pmemu_summary {
	double median;
	/* The interquartile range over the median; 0 where the median is 0. */
	double noise;
};

/* Sorts the samples, of which there is at least one. */
struct pmemu_summary pmemu_summarize(double *samples, size_t count);

/*
 * For times, which a disturbance only lengthens: the median of the samples that
 * lie near the least ones. The noise is how far the least quarter spreads.
 */
struct pmemu_summary pmemu_summarize_quiet(double *samples, size_t count);

/* The monotonic clock, for samples. */
double pmemu_now_ns(void);

#endif
