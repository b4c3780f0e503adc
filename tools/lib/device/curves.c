// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/device/curves.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "arch/arith.h"
#include "tools/lib/device/device.h"

#define AT "at"

static struct pmemu_quantity format_kbps(u64 kbps)
{
	return pmemu_format_bandwidth(kbps * PMEMU_BYTES_PER_KB);
}

static struct pmemu_description describe_point(struct pmemu_curve_point point)
{
	struct pmemu_description out;

	snprintf(out.text, sizeof(out.text), "%s " AT " %s",
		 pmemu_format_ns(point.latency_ns).text,
		 format_kbps(point.kbps).text);
	return out;
}

static int parse_point(const char *text, struct pmemu_curve_point *point,
		       struct pmemu_error *err)
{
	const char *at = strcasestr(text, AT);
	struct pmemu_description latency;
	u64 rate;

	if (!at)
		return pmemu_fail(
			err, EINVAL,
			"'%.64s' is no point; write it as in \"288ns at 12GB/s\"",
			text);
	snprintf(latency.text, sizeof(latency.text), "%.*s", (int)(at - text),
		 text);
	if (pmemu_parse_latency_ns(latency.text, &point->latency_ns, err) ||
	    pmemu_parse_bandwidth(at + strlen(AT), &rate, err))
		return -1;
	if (rate > PMEMU_BANDWIDTH_MAX_KBPS * PMEMU_BYTES_PER_KB)
		return pmemu_fail(err, ERANGE,
				  "'%.64s' is above %s; check its unit", text,
				  format_kbps(PMEMU_BANDWIDTH_MAX_KBPS).text);
	point->kbps = pmemu_nearest_kbps(rate);
	return 0;
}

int pmemu_curve_parse_point(struct pmemu_curve *curve, const char *text,
			    struct pmemu_error *err)
{
	struct pmemu_curve_point point = {}, *points = curve->points;
	size_t place = 0;

	if (parse_point(text, &point, err))
		return -1;
	if (curve->nr_points == PMEMU_CURVE_POINTS_MAX)
		return pmemu_fail(
			err, E2BIG,
			"a curve has at most %d points; leave some out, or have 'pmemuctl devices import' choose them",
			PMEMU_CURVE_POINTS_MAX);
	for (size_t i = 0; i < curve->nr_points; i++) {
		bool is_below = points[i].kbps < point.kbps;

		if (points[i].kbps == point.kbps ||
		    (is_below ? points[i].latency_ns > point.latency_ns :
				points[i].latency_ns < point.latency_ns))
			return pmemu_fail(
				err, EINVAL,
				"%s and %s cannot both be: each bandwidth has one latency, which does not fall as it rises; leave one out",
				describe_point(points[i]).text,
				describe_point(point).text);
		place += is_below;
	}
	memmove(&points[place + 1], &points[place],
		(curve->nr_points++ - place) * sizeof(point));
	points[place] = point;
	return 0;
}

static int check_beside(const struct pmemu_curve *other,
			const struct pmemu_curve *curve,
			struct pmemu_error *err)
{
	u32 kbps = pmemu_curve_peak_kbps(curve);

	if (other->read_bp == curve->read_bp)
		return pmemu_fail(
			err, EINVAL,
			"there are two curves for %g%% reads; keep one for each mix",
			curve->read_bp / PMEMU_BP_PER_PCT);
	if (!pmemu_peaks_are_alike(pmemu_curve_peak_kbps(other), kbps))
		return pmemu_fail(
			err, ERANGE,
			"one curve peaks at %s and another at %s, over %d times apart; check their units",
			format_kbps(pmemu_curve_peak_kbps(other)).text,
			format_kbps(kbps).text, PMEMU_PEAK_SPREAD_MAX);
	return 0;
}

int pmemu_curves_add(struct pmemu_curves *curves,
		     const struct pmemu_curve *curve, struct pmemu_error *err)
{
	size_t place = 0;

	if (!curve->nr_points ||
	    pmemu_curve_peak_kbps(curve) < PMEMU_BANDWIDTH_MIN_KBPS)
		return pmemu_fail(
			err, EINVAL,
			"the curve for %g%% reads has no point at %s or more; give points up to its peak",
			curve->read_bp / PMEMU_BP_PER_PCT,
			format_kbps(PMEMU_BANDWIDTH_MIN_KBPS).text);
	if (curves->count == PMEMU_CURVES_MAX)
		return pmemu_fail(
			err, E2BIG,
			"a device has at most %d curves; leave some out",
			PMEMU_CURVES_MAX);
	for (size_t i = 0; i < curves->count; i++) {
		if (check_beside(&curves->curve[i], curve, err))
			return -1;
		place += curves->curve[i].read_bp > curve->read_bp;
	}
	memmove(&curves->curve[place + 1], &curves->curve[place],
		(curves->count++ - place) * sizeof(*curve));
	curves->curve[place] = *curve;
	return 0;
}

/* On any curve, or 0 if that is less than a ceiling may be. */
static u32 most_written_kbps(const struct pmemu_curves *curves)
{
	u64 most = 0;

	for (size_t i = 0; i < curves->count; i++) {
		const struct pmemu_curve *curve = &curves->curve[i];

		most = pmemu_larger(
			most, pmemu_scale(pmemu_curve_peak_kbps(curve),
					  PMEMU_ALL_READS_BP - curve->read_bp,
					  PMEMU_ALL_READS_BP));
	}
	return most < PMEMU_BANDWIDTH_MIN_KBPS ? 0 : most;
}

void pmemu_device_set_curves(struct pmemu_device *device,
			     const struct pmemu_curves *curves)
{
	device->curves = *curves;
	if (!curves->count)
		return;
	pmemu_figure_change(device, PMEMU_DEVICE_A_READ_LATENCY_NS,
			    pmemu_curves_idle_ns(curves));
	pmemu_figure_change(device, PMEMU_DEVICE_A_READ_KBPS,
			    pmemu_curve_peak_kbps(curves->curve));
	pmemu_figure_change(device, PMEMU_DEVICE_A_WRITE_KBPS,
			    most_written_kbps(curves));
}

struct pmemu_curves pmemu_device_curves(const struct pmemu_device *device)
{
	const struct pmemu_curves *shape = &device->curves;
	struct pmemu_curves curves = *shape;

	if (!pmemu_device_has_curves(device))
		return (struct pmemu_curves){};
	for (size_t i = 0; i < curves.count; i++) {
		for (size_t j = 0; j < curves.curve[i].nr_points; j++) {
			struct pmemu_curve_point *point =
				&curves.curve[i].points[j];

			point->kbps = pmemu_smaller(
				pmemu_scale(
					point->kbps, device->read_kbps,
					pmemu_curve_peak_kbps(shape->curve)),
				UINT32_MAX);
			point->latency_ns =
				device->read_latency_ns +
				pmemu_excess(point->latency_ns,
					     pmemu_curves_idle_ns(shape));
		}
	}
	return curves;
}

void pmemu_device_print_points(FILE *out, const struct pmemu_device *device)
{
	const struct pmemu_curves curves = pmemu_device_curves(device);

	if (!curves.count)
		fputs("none", out);
	for (size_t i = 0; i < curves.count; i++) {
		const struct pmemu_curve *curve = &curves.curve[i];

		fprintf(out, "%s%g%% reads", i ? "; " : "",
			curve->read_bp / PMEMU_BP_PER_PCT);
		for (size_t j = 0; j < curve->nr_points; j++)
			fprintf(out, "%c %s", j ? ',' : ':',
				describe_point(curve->points[j]).text);
	}
}

struct pmemu_description pmemu_curve_describe(const struct pmemu_curve *curve)
{
	struct pmemu_description out = describe_point(curve->points[0]);
	size_t used = strlen(out.text);

	if (curve->nr_points > 1)
		snprintf(out.text + used, sizeof(out.text) - used, " to %.64s",
			 describe_point(curve->points[curve->nr_points - 1])
				 .text);
	return out;
}
