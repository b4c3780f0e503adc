// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/curves/family.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "tools/lib/calibration/chase.h"

/* So that 66.7 is two to one. */
#define SAME_MIX_PCT 0.1
/* A point counts as idle up to this share of its curve's peak. */
#define IDLE_LOAD_PCT 25
/* The mix moves an idle latency by a few percent, and another memory by far more. */
#define IDLE_SPREAD 2

struct pmemu_measured_curve *pmemu_family_add(struct pmemu_family *family,
					      double read_pct, const char *path,
					      struct pmemu_error *err)
{
	struct pmemu_measured_curve *curve;

	for (size_t i = 0; i < family->count; i++) {
		if (fabs(family->curves[i].read_pct - read_pct) > SAME_MIX_PCT)
			continue;
		pmemu_fail(
			err, EINVAL,
			"%s already has a curve for %.4g%% reads; keep one for each mix",
			family->curves[i].path, read_pct);
		return NULL;
	}
	if (family->count == PMEMU_FAMILY_MAX_CURVES) {
		pmemu_fail(err, E2BIG,
			   "a device has at most %d curves; leave some out",
			   PMEMU_FAMILY_MAX_CURVES);
		return NULL;
	}
	curve = &family->curves[family->count++];
	curve->read_pct = read_pct;
	curve->path = path;
	return curve;
}

int pmemu_curve_add_point(struct pmemu_measured_curve *curve,
			  double bytes_per_s, double latency_ns,
			  struct pmemu_error *err)
{
	const u64 most = PMEMU_BANDWIDTH_MAX_KBPS * PMEMU_BYTES_PER_KB;

	/* Negated, so that a NaN is refused too. */
	if (!(latency_ns >= PMEMU_CHASE_LEAST_NS &&
	      latency_ns <= PMEMU_LATENCY_MAX_NS))
		return pmemu_fail(
			err, ERANGE,
			"%g ns is no latency of a memory, which is from %dns to %s; check the unit, and that the buffer was larger than the caches",
			latency_ns, PMEMU_CHASE_LEAST_NS,
			pmemu_format_ns(PMEMU_LATENCY_MAX_NS).text);
	if (!(bytes_per_s >= 0 && bytes_per_s <= most))
		return pmemu_fail(
			err, ERANGE,
			"%g bytes a second is no bandwidth of a memory, which is from 0 to %s; check the unit",
			bytes_per_s, pmemu_format_bandwidth(most).text);
	if (curve->nr_points == PMEMU_MEASURED_MAX_POINTS)
		return pmemu_fail(
			err, E2BIG,
			"a curve has at most %d points; leave some out",
			PMEMU_MEASURED_MAX_POINTS);
	curve->points[curve->nr_points++] = (struct pmemu_measured_point){
		.bytes_per_s = (u64)(bytes_per_s + 0.5),
		.latency_ns = latency_ns,
	};
	return 0;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_bandwidth(const void *left, const void *right)
{
	const struct pmemu_measured_point *a = left, *b = right;

	return COMPARE(a->bytes_per_s, b->bytes_per_s) ?:
		       COMPARE(a->latency_ns, b->latency_ns);
}

static int by_falling_reads(const void *left, const void *right)
{
	const struct pmemu_measured_curve *a = left, *b = right;

	return COMPARE(b->read_pct, a->read_pct);
}

static u64 peak(const struct pmemu_measured_curve *curve)
{
	return curve->points[curve->nr_points - 1].bytes_per_s;
}

static bool starts_idle(const struct pmemu_measured_curve *curve)
{
	return curve->points[0].bytes_per_s * 100 < peak(curve) * IDLE_LOAD_PCT;
}

static int check_idle(const struct pmemu_measured_curve *first,
		      const struct pmemu_measured_curve *curve,
		      struct pmemu_error *err)
{
	double first_ns = first->points[0].latency_ns;
	double ns = curve->points[0].latency_ns;

	if (curve == first && !starts_idle(curve))
		return pmemu_fail(
			err, EINVAL,
			"%s: the curve for %.4g%% reads has no idle latency, as its lightest load is %s and its peak %s; give a whole measurement, from idle to saturated",
			curve->path, curve->read_pct,
			pmemu_format_bandwidth(curve->points[0].bytes_per_s)
				.text,
			pmemu_format_bandwidth(peak(curve)).text);
	if (starts_idle(curve) &&
	    (ns > first_ns * IDLE_SPREAD || first_ns > ns * IDLE_SPREAD))
		return pmemu_fail(
			err, EINVAL,
			"the idle latency is %.0f ns in %s (%.4g%% reads) and %.0f ns in %s (%.4g%%); give the curves of one memory",
			first_ns, first->path, first->read_pct, ns, curve->path,
			curve->read_pct);
	return 0;
}

int pmemu_family_complete(struct pmemu_family *family, struct pmemu_error *err)
{
	qsort(family->curves, family->count, sizeof(family->curves[0]),
	      by_falling_reads);
	for (size_t i = 0; i < family->count; i++) {
		struct pmemu_measured_curve *curve = &family->curves[i];

		qsort(curve->points, curve->nr_points, sizeof(curve->points[0]),
		      by_bandwidth);
		if (check_idle(&family->curves[0], curve, err))
			return -1;
	}
	return 0;
}
