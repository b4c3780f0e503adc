// SPDX-License-Identifier: GPL-2.0
#include "arch/curves.h"

/* @weight is that of @fewer_reads, as a ratio. */
struct mix {
	const struct pmemu_curve *more_reads, *fewer_reads;
	u32 weight;
};

static bool is_valid(const struct pmemu_curve *curve)
{
	const struct pmemu_curve_point *points = curve->points;
	unsigned int i;

	if (curve->read_bp > PMEMU_ALL_READS_BP || !curve->nr_points ||
	    curve->nr_points > PMEMU_CURVE_POINTS_MAX)
		return false;
	for (i = 1; i < curve->nr_points; i++)
		if (points[i].kbps <= points[i - 1].kbps ||
		    points[i].latency_ns < points[i - 1].latency_ns)
			return false;
	return points[0].latency_ns &&
	       points[i - 1].latency_ns <= PMEMU_LATENCY_MAX_NS &&
	       points[i - 1].kbps >= PMEMU_BANDWIDTH_MIN_KBPS &&
	       points[i - 1].kbps <= PMEMU_BANDWIDTH_MAX_KBPS;
}

bool pmemu_curves_are_valid(const struct pmemu_curves *curves)
{
	const struct pmemu_curve *curve = curves->curve;
	unsigned int i;

	if (curves->count > PMEMU_CURVES_MAX)
		return false;
	for (i = 0; i < curves->count; i++)
		if (!is_valid(&curve[i]) ||
		    (i && curve[i].read_bp >= curve[i - 1].read_bp) ||
		    !pmemu_peaks_are_alike(pmemu_curve_peak_kbps(&curve[0]),
					   pmemu_curve_peak_kbps(&curve[i])))
			return false;
	return true;
}

bool pmemu_curves_climb(const struct pmemu_curves *curves)
{
	const struct pmemu_curve *curve;

	for (curve = curves->curve; curve < curves->curve + curves->count;
	     curve++)
		if (curve->points[curve->nr_points - 1].latency_ns >
		    pmemu_curves_idle_ns(curves))
			return true;
	return false;
}

static u32 ratio_of(u32 part, u32 whole)
{
	return pmemu_scale(PMEMU_RATIO_ONE, part, whole);
}

static u32 between(u64 from, u64 to, u32 weight)
{
	return (from * (PMEMU_RATIO_ONE - weight) + to * weight +
		PMEMU_RATIO_ONE / 2) /
	       PMEMU_RATIO_ONE;
}

static struct mix mix_of(const struct pmemu_curves *curves, u32 read_bp)
{
	const struct pmemu_curve *curve = curves->curve;
	const struct pmemu_curve *last = curve + curves->count - 1;

	while (curve < last && curve[1].read_bp >= read_bp)
		curve++;
	if (curve == last || read_bp >= curve->read_bp)
		return (struct mix){ curve, curve, 0 };
	return (struct mix){ curve, curve + 1,
			     ratio_of(curve->read_bp - read_bp,
				      curve->read_bp - curve[1].read_bp) };
}

u32 pmemu_curves_line_cost(const struct pmemu_curves *curves, u32 read_bp)
{
	u32 first_kbps = pmemu_curve_peak_kbps(curves->curve);
	struct mix mix = mix_of(curves, read_bp);

	return between(
		ratio_of(first_kbps, pmemu_curve_peak_kbps(mix.more_reads)),
		ratio_of(first_kbps, pmemu_curve_peak_kbps(mix.fewer_reads)),
		mix.weight);
}

/* Every curve starts from the idle latency, whatever its lightest load. */
static u32 rise_on(const struct pmemu_curve *curve, u32 idle_ns, u32 load)
{
	u32 kbps = between(0, pmemu_curve_peak_kbps(curve), load);
	const struct pmemu_curve_point *above = curve->points;
	struct pmemu_curve_point below = { 0, idle_ns };

	while (above->kbps < kbps)
		below = *above++;
	return pmemu_excess(
		between(below.latency_ns, above->latency_ns,
			ratio_of(kbps - below.kbps, above->kbps - below.kbps)),
		idle_ns);
}

u32 pmemu_curves_rise_ns(const struct pmemu_curves *curves, u32 read_bp,
			 u32 load)
{
	u32 idle_ns = pmemu_curves_idle_ns(curves);
	struct mix mix = mix_of(curves, read_bp);

	load = pmemu_smaller(load, PMEMU_RATIO_ONE);
	return between(rise_on(mix.more_reads, idle_ns, load),
		       rise_on(mix.fewer_reads, idle_ns, load), mix.weight);
}

u32 pmemu_curves_next_rise_ns(const struct pmemu_curves *curves, u32 read_bp,
			      u32 idle_ns, u64 load, u32 latency_ns)
{
	u64 in_flight = pmemu_multiply_saturating(load, latency_ns);
	u32 found = 0, step;

	if (!pmemu_curves_climb(curves))
		return 0;
	/* The lines in flight rise with the load, so this is a binary search. */
	for (step = PMEMU_RATIO_ONE; step; step /= 2) {
		u64 higher = found + step;

		if (higher * (idle_ns +
			      pmemu_curves_rise_ns(curves, read_bp, higher)) <=
		    in_flight)
			found = higher;
	}
	return pmemu_curves_rise_ns(curves, read_bp, found);
}
