// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/base/samples.h"

#include <math.h>
#include <stdlib.h>

#include "tools/lib/base/tsc.h"

/* Not the very least sample, which may be a fluke. */
#define FLOOR_QUANTILE 0.05
/* Undisturbed samples lie within this of the floor. */
#define QUIET_SPAN 0.05

static int ascending(const void *a, const void *b)
{
	double left = *(const double *)a, right = *(const double *)b;

	return (left > right) - (left < right);
}

static double quantile(const double *sorted, size_t count, double fraction)
{
	double rank = fraction * (count - 1);
	size_t below = (size_t)rank;

	if (below + 1 == count)
		return sorted[below];
	return sorted[below] +
	       (sorted[below + 1] - sorted[below]) * (rank - below);
}

struct pmemu_summary pmemu_summarize(double *samples, size_t count)
{
	double median, range;

	qsort(samples, count, sizeof(*samples), ascending);
	median = quantile(samples, count, 0.5);
	range = quantile(samples, count, 0.75) - quantile(samples, count, 0.25);
	return (struct pmemu_summary){ median,
				       median ? range / fabs(median) : 0 };
}

struct pmemu_summary pmemu_summarize_quiet(double *samples, size_t count)
{
	size_t quiet = 1;
	double least;

	qsort(samples, count, sizeof(*samples), ascending);
	least = quantile(samples, count, FLOOR_QUANTILE);
	while (quiet < count && samples[quiet] <= least * (1 + QUIET_SPAN))
		quiet++;
	return (struct pmemu_summary){
		quantile(samples, quiet, 0.5),
		least ? quantile(samples, count, 0.25) / least - 1 : 0,
	};
}

double pmemu_now_ns(void)
{
	return pmemu_monotonic_ns();
}
