// SPDX-License-Identifier: GPL-2.0
/*
 * Mess and PROFET save { "READ_PCT": [[BANDWIDTH, LATENCY], ...], ... } and name no
 * units. Mess's are GB/s and ns. PROFET's are MB/s and cycles of a clock that only its
 * user knows.
 */
#include <errno.h>
#include <jansson.h>

#include "tools/lib/curves/import.h"

/* A peak between these could be one DIMM's in MB/s, or HBM's in GB/s. */
#define LEAST_PEAK_IN_MB 1000
#define MOST_PEAK_IN_GB 4000
/* Smoothing takes the idle end of a curve a little below 0. */
#define UNDERSHOOT_PCT 5

#define FORM \
	"give Mess's or PROFET's curves, as in {\"100\": [[0.5, 216.4], [60.4, 578.2]]}"

enum {
	BANDWIDTH,
	LATENCY,
	NR_CELLS
};

static double cell(const json_t *point, int which)
{
	return json_number_value(json_array_get(point, which));
}

/* Checks the form of all of @root, and finds its highest bandwidth. */
static int survey(json_t *root, double *peak, struct pmemu_error *err)
{
	json_t *points, *point;
	const char *key;
	size_t i;

	json_object_foreach(root, key, points) {
		if (!json_is_array(points))
			return pmemu_fail(err, EINVAL,
					  "'%.40s' is no list of points; " FORM,
					  key);
		json_array_foreach(points, i, point) {
			double cells[NR_CELLS];

			if (json_unpack(point, "[FF!]", &cells[BANDWIDTH],
					&cells[LATENCY]))
				return pmemu_fail(
					err, EINVAL,
					"point %zu of '%.40s' is not two numbers; " FORM,
					i + 1, key);
			if (cells[BANDWIDTH] > *peak)
				*peak = cells[BANDWIDTH];
		}
	}
	return *peak ? 0 : pmemu_fail(err, EINVAL, "it has no curve; " FORM);
}

static int settle_units(struct pmemu_curve_hints *units, double peak,
			struct pmemu_error *err)
{
	if (!units->unit_bytes_per_s && peak >= LEAST_PEAK_IN_MB &&
	    peak <= MOST_PEAK_IN_GB)
		return pmemu_fail(
			err, EINVAL,
			"its units are ambiguous, as a peak of %.0f could be MB/s or GB/s; say which with --bandwidth-unit",
			peak);
	if (!units->unit_bytes_per_s)
		units->unit_bytes_per_s = peak < LEAST_PEAK_IN_MB ?
						  PMEMU_BYTES_PER_GB :
						  PMEMU_BYTES_PER_MB;
	if (!units->unit_ns && units->unit_bytes_per_s != PMEMU_BYTES_PER_GB)
		return pmemu_fail(
			err, EINVAL,
			"its units are ambiguous: its bandwidths are not Mess's GB/s, so its latencies may be cycles, as PROFET's are; give the measured CPU's frequency, as in --clock 2.3GHz, or else --latency-unit ns");
	if (!units->unit_ns)
		units->unit_ns = 1;
	return 0;
}

static int read_points(struct pmemu_measured_curve *curve, const json_t *points,
		       const struct pmemu_curve_hints *units, double peak,
		       struct pmemu_error *err)
{
	const json_t *point;
	size_t i;

	json_array_foreach(points, i, point) {
		double bandwidth = cell(point, BANDWIDTH);

		if (bandwidth < 0 && -bandwidth * 100 <= peak * UNDERSHOOT_PCT)
			bandwidth = 0;
		if (pmemu_curve_add_point(
			    curve, bandwidth * units->unit_bytes_per_s,
			    cell(point, LATENCY) * units->unit_ns, err))
			return pmemu_error_prefix(err, "point %zu: ", i + 1);
	}
	return 0;
}

static int read_curves(struct pmemu_family *family, json_t *root,
		       const char *path, struct pmemu_curve_hints units,
		       struct pmemu_error *err)
{
	double peak = 0, read_pct;
	const char *key;
	json_t *points;

	if (survey(root, &peak, err) || settle_units(&units, peak, err))
		return -1;
	json_object_foreach(root, key, points) {
		struct pmemu_measured_curve *curve;

		if (pmemu_parse_percentage(key, &read_pct, err))
			return pmemu_error_prefix(err, "the share of reads ");
		if (!json_array_size(points))
			continue;
		curve = pmemu_family_add(family, read_pct, path, err);
		if (!curve || read_points(curve, points, &units, peak, err))
			return pmemu_error_prefix(err, "curve '%.40s': ", key);
	}
	return 0;
}

int pmemu_family_read_json(struct pmemu_family *family, const char *text,
			   const char *path,
			   const struct pmemu_curve_hints *hints,
			   struct pmemu_error *err)
{
	json_error_t fault;
	json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
	int status;

	if (!root)
		return pmemu_fail(err, EINVAL, "%s:%d: %s; " FORM, path,
				  fault.line, fault.text);
	status = read_curves(family, root, path, *hints, err);
	json_decref(root);
	return status ? pmemu_error_prefix(err, "%s: ", path) : 0;
}
