// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/results/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "types.h"

#define NORMAL_975 1.959964

/* From four degrees on, the series of Abramowitz and Stegun, 26.7.5, is within 0.1%. */
static double student_975(size_t degrees)
{
	static const double few[] = { NAN, 12.7062, 4.30265, 3.18245 };
	const double z = NORMAL_975, z2 = z * z, n = degrees;

	if (degrees < ARRAY_SIZE(few))
		return few[degrees];
	return z * (1 + (z2 + 1) / (4 * n) +
		    ((5 * z2 + 16) * z2 + 3) / (96 * n * n) +
		    (((3 * z2 + 19) * z2 + 17) * z2 - 15) / (384 * n * n * n) +
		    ((((79 * z2 + 776) * z2 + 1482) * z2 - 1920) * z2 - 945) /
			    (92160 * n * n * n * n));
}

static size_t place_of(const struct pmemu_tally *tally, double value)
{
	size_t low = 0, high = tally->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (tally->items[middle].value <= value)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

int pmemu_tally_add(struct pmemu_tally *tally, double value, unsigned int host)
{
	size_t count = tally->count, at = place_of(tally, value);
	struct pmemu_measurement *items = tally->items;
	double step = value - tally->mean;

	/* Its room is the next power of two. */
	if (!(count & (count - 1)))
		items = reallocarray(items, count ? 2 * count : 1,
				     sizeof(*items));
	if (!items)
		return -1;
	tally->has_several_hosts |= count && items->host != host;
	memmove(items + at + 1, items + at, (count - at) * sizeof(*items));
	items[at] = (struct pmemu_measurement){ value, host };
	tally->items = items;
	tally->count++;
	tally->mean += step / tally->count;
	tally->squares += step * (value - tally->mean);
	return 0;
}

void pmemu_tally_free(struct pmemu_tally *tally)
{
	free(tally->items);
	*tally = (struct pmemu_tally){};
}

struct pmemu_statistics pmemu_tally_statistics(const struct pmemu_tally *tally)
{
	const struct pmemu_measurement *items = tally->items;
	size_t count = tally->count;

	if (!count)
		return (struct pmemu_statistics){ 0, NAN, NAN, NAN, NAN, NAN };
	return (struct pmemu_statistics){
		.count = count,
		.median = (items[(count - 1) / 2].value +
			   items[count / 2].value) /
			  2,
		.least = items[0].value,
		.most = items[count - 1].value,
		.mean = tally->mean,
		.margin = student_975(count - 1) *
			  sqrt(tally->squares / (count - 1) / count),
	};
}

/* A tally for each number below *nr_hosts, which is 0 if memory ran out. */
static struct pmemu_tally *part_by_host(const struct pmemu_tally *tally,
					size_t *nr_hosts)
{
	struct pmemu_tally *parts;
	size_t count = 1;

	for (size_t i = 0; i < tally->count; i++)
		if (tally->items[i].host >= count)
			count = tally->items[i].host + 1UL;
	parts = calloc(count, sizeof(*parts));
	*nr_hosts = parts ? count : 0;
	for (size_t i = 0; parts && i < tally->count; i++)
		pmemu_tally_add(&parts[tally->items[i].host],
				tally->items[i].value, 0);
	return parts;
}

static struct pmemu_statistics over_own_hosts(
	const struct pmemu_tally *tally, const struct pmemu_tally *baseline)
{
	struct pmemu_tally by_mean = {}, by_median = {};
	size_t nr_hosts;
	struct pmemu_tally *hosts = part_by_host(baseline, &nr_hosts);
	struct pmemu_statistics out;

	for (size_t i = 0; i < tally->count; i++) {
		const struct pmemu_measurement *run = &tally->items[i];
		struct pmemu_statistics own;

		if (run->host >= nr_hosts)
			continue;
		own = pmemu_tally_statistics(&hosts[run->host]);
		if (!isfinite(run->value / own.mean) ||
		    !isfinite(run->value / own.median))
			continue;
		pmemu_tally_add(&by_mean, run->value / own.mean, 0);
		pmemu_tally_add(&by_median, run->value / own.median, 0);
	}
	out = pmemu_tally_statistics(&by_median);
	out.mean = pmemu_tally_statistics(&by_mean).mean;
	out.margin = pmemu_tally_statistics(&by_mean).margin;
	pmemu_tally_free(&by_mean);
	pmemu_tally_free(&by_median);
	while (nr_hosts)
		pmemu_tally_free(&hosts[--nr_hosts]);
	free(hosts);
	return out;
}

static struct pmemu_statistics over_baseline(const struct pmemu_tally *tally,
					     const struct pmemu_tally *baseline)
{
	struct pmemu_statistics out = pmemu_tally_statistics(tally);
	const struct pmemu_statistics base = pmemu_tally_statistics(baseline);
	double first, last;

	if (!base.count ||
	    (!baseline->has_several_hosts && (!base.median || !base.mean)))
		return pmemu_tally_statistics(&(const struct pmemu_tally){});
	if (tally->has_several_hosts || baseline->has_several_hosts ||
	    (out.count && tally->items->host != baseline->items->host))
		return over_own_hosts(tally, baseline);
	out.median /= base.median;
	first = out.least / base.median;
	last = out.most / base.median;
	out.least = fmin(first, last);
	out.most = fmax(first, last);
	out.mean /= base.mean;
	out.margin /= fabs(base.mean);
	return out;
}

struct pmemu_statistics pmemu_tally_ratio(const struct pmemu_tally *tally,
					  const struct pmemu_tally *baseline)
{
	struct pmemu_statistics out = over_baseline(tally, baseline);

	/* Where each host has one baseline, its chance is in the runs' own scatter. */
	if (tally != baseline)
		out.margin = hypot(
			out.margin,
			out.mean * over_baseline(baseline, baseline).margin);
	return out;
}
