/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a device's latency climbs with its load. A load is a ratio of the peak of its
 * mix, and a mix lies on the straight line between the two curves next to it.
 * Whatever looks a figure up needs valid curves, and one at least.
 */
#ifndef PMEMU_ARCH_CURVES_H
#define PMEMU_ARCH_CURVES_H

#include "arch/arith.h"
#include "arch/model.h"

/* As struct pmemu_curve's comment has it. */
bool pmemu_curves_are_valid(const struct pmemu_curves *curves);

static inline u32 pmemu_curve_peak_kbps(const struct pmemu_curve *curve)
{
	return curve->points[curve->nr_points - 1].kbps;
}

static inline u32 pmemu_curves_idle_ns(const struct pmemu_curves *curves)
{
	return curves->curve[0].points[0].latency_ns;
}

/* Whether any load changes the latency. With no curves, none does. */
bool pmemu_curves_climb(const struct pmemu_curves *curves);

static inline bool pmemu_peaks_are_alike(u64 a, u64 b)
{
	return a <= b * PMEMU_PEAK_SPREAD_MAX && b <= a * PMEMU_PEAK_SPREAD_MAX;
}

static inline u32 pmemu_read_bp(u64 reads, u64 lines)
{
	return lines ? pmemu_scale(PMEMU_ALL_READS_BP, reads, lines) :
		       PMEMU_ALL_READS_BP;
}

/* A line's time on the link in this mix, as a ratio of that on the first curve. */
u32 pmemu_curves_line_cost(const struct pmemu_curves *curves, u32 read_bp);

/* The reads that would take the link as long as @lines of that cost. */
static inline u64 pmemu_lines_as_reads(u64 lines, u32 line_cost)
{
	return (lines * line_cost + PMEMU_RATIO_ONE / 2) / PMEMU_RATIO_ONE;
}

/* What @load adds to the idle latency. Beyond the peak, that of the peak. */
u32 pmemu_curves_rise_ns(const struct pmemu_curves *curves, u32 read_bp,
			 u32 load);

/*
 * The rise at which a device of @idle_ns has as many lines in flight as @load has
 * at @latency_ns. By Little's law, they are load times latency.
 */
u32 pmemu_curves_next_rise_ns(const struct pmemu_curves *curves, u32 read_bp,
			      u32 idle_ns, u64 load, u32 latency_ns);

#endif
