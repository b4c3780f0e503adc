// SPDX-License-Identifier: GPL-2.0
/* From all that was measured to the few curves and points that a device has. */
#include "tools/lib/curves/family.h"

#include <math.h>
#include <sys/param.h>

#include "tools/lib/device/curves.h"

/* A point that is nearer than this to the line between its neighbours adds nothing. */
#define LEAST_ERROR 0.005

/* Ordinary stores read their lines first, so most programs are at half or above. */
static const double wanted_read_pcts[PMEMU_CURVES_MAX] = { 100,	  85, 75,
							   66.67, 50, 0 };

struct outline {
	size_t count;
	struct pmemu_curve_point points[PMEMU_MEASURED_MAX_POINTS];
	bool is_kept[PMEMU_MEASURED_MAX_POINTS];
};

/*
 * Noise only adds to a latency, so none is taken to be above that of a heavier load.
 * The idle one stays as it was measured.
 */
static void trace(struct outline *outline,
		  const struct pmemu_measured_curve *curve)
{
	struct pmemu_curve_point *points = outline->points;
	size_t count = 0;

	for (size_t i = 0; i < curve->nr_points; i++) {
		const struct pmemu_curve_point point = {
			.kbps = pmemu_nearest_kbps(
				curve->points[i].bytes_per_s),
			.latency_ns = curve->points[i].latency_ns + 0.5,
		};

		if (!count || point.kbps > points[count - 1].kbps)
			points[count++] = point;
	}
	for (size_t i = count - 1; i; i--) {
		if (i + 1 < count)
			points[i].latency_ns = MIN(points[i].latency_ns,
						   points[i + 1].latency_ns);
		points[i].latency_ns = MAX(points[i].latency_ns,
					   points[0].latency_ns);
	}
	outline->count = count;
}

/* In latency or in bandwidth, whichever is less: near its peak a curve is upright. */
static double error_of(const struct outline *outline, size_t left, size_t at,
		       size_t right)
{
	const struct pmemu_curve_point *points = outline->points;
	double slope =
		(double)(points[right].latency_ns - points[left].latency_ns) /
		(points[right].kbps - points[left].kbps);
	double off_ns = fabs(points[left].latency_ns +
			     slope * (points[at].kbps - points[left].kbps) -
			     points[at].latency_ns);

	return off_ns / MAX(points[at].latency_ns,
			    slope * points[outline->count - 1].kbps);
}

/* The point that the kept ones miss by most, or 0 if they miss none. */
static size_t worst_point(const struct outline *outline)
{
	double worst_error = LEAST_ERROR;
	size_t left = 0, worst = 0;

	for (size_t right = 1; right < outline->count; right++) {
		if (!outline->is_kept[right])
			continue;
		for (size_t at = left + 1; at < right; at++) {
			double error = error_of(outline, left, at, right);

			if (error > worst_error) {
				worst_error = error;
				worst = at;
			}
		}
		left = right;
	}
	return worst;
}

static struct pmemu_curve reduce(const struct pmemu_measured_curve *measured)
{
	struct pmemu_curve curve = { .read_bp = pmemu_nearest_bp(
					     measured->read_pct) };
	struct outline outline = { .is_kept[0] = true };

	trace(&outline, measured);
	outline.is_kept[outline.count - 1] = true;
	for (int kept = 2; kept < PMEMU_CURVE_POINTS_MAX; kept++)
		outline.is_kept[worst_point(&outline)] = true;
	for (size_t i = 0; i < outline.count; i++)
		if (outline.is_kept[i])
			curve.points[curve.nr_points++] = outline.points[i];
	return curve;
}

static size_t nearest_curve(const struct pmemu_family *family, double read_pct)
{
	size_t nearest = 0;

	for (size_t i = 1; i < family->count; i++)
		if (fabs(family->curves[i].read_pct - read_pct) <
		    fabs(family->curves[nearest].read_pct - read_pct))
			nearest = i;
	return nearest;
}

static bool is_wanted(const struct pmemu_family *family, size_t index)
{
	for (size_t i = 0; i < ARRAY_SIZE(wanted_read_pcts); i++)
		if (nearest_curve(family, wanted_read_pcts[i]) == index)
			return true;
	return family->count <= PMEMU_CURVES_MAX;
}

int pmemu_family_to_device(const struct pmemu_family *family,
			   struct pmemu_device *device, struct pmemu_error *err)
{
	struct pmemu_curves curves = {};

	for (size_t i = 0; i < family->count; i++) {
		struct pmemu_curve curve;

		if (!is_wanted(family, i))
			continue;
		curve = reduce(&family->curves[i]);
		if (pmemu_curves_add(&curves, &curve, err))
			return -1;
	}
	pmemu_device_set_curves(device, &curves);
	return 0;
}
