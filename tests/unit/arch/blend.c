// SPDX-License-Identifier: GPL-2.0
#include "arch/blend.h"
#include "arch/traffic.h"
#include "tests/unit/unit.h"

#define FAR (PMEMU_SIGNAL(FILLS) | PMEMU_SIGNAL(FAR_FILLS))
#define BOTH (FAR | PMEMU_SIGNAL(EXPANDER_FILLS))
#define NR_NODES 4

/* Home, a sibling cluster, an expander, and a node that no trial has reached. */
static const struct pmemu_path paths[NR_NODES] = {
	{ 0, 0, .measured = true, .is_home = true },
	{ 20000, PMEMU_SIGNAL(FAR_FILLS), .measured = true },
	{ 160000, PMEMU_SIGNAL(FAR_FILLS) | PMEMU_SIGNAL(EXPANDER_FILLS),
	  .measured = true },
	{ .is_remote = true },
};

static const struct {
	u32 signals;
	u64 fills, far, expander;
	u64 pages[NR_NODES];
	int offset_ns, doubt_ns, far_pct, unmeasured_pct;
} rows[] = {
	/* The counters decide, wherever the pages are. */
	{ BOTH, 100, 0, 0, { 1, 50, 50 }, 0, 0, 0, 0 },
	{ BOTH, 100, 100, 100, { 50, 50, 1 }, 160, 0, 100, 0 },
	{ BOTH, 100, 50, 25, { 1, 1, 1 }, 45, 0, 50, 0 },
	{ BOTH, 100, 50, 0, {}, 10, 0, 50, 0 },
	/* Counts that were read at different instants need not nest. */
	{ BOTH, 90, 100, 110, {}, 160, 0, 100, 0 },
	{ BOTH, 0, 0, 0, {}, 0, 0, 0, 0 },
	/* Within one class the pages do. */
	{ FAR, 100, 100, 0, { 9, 0, 9 }, 160, 0, 100, 0 },
	{ FAR, 100, 100, 0, { 0, 9, 9 }, 90, 65, 100, 0 },
	{ FAR, 100, 50, 0, {}, 45, 32, 50, 0 },
	{ 0, 0, 0, 0, {}, 0, 0, 0, 0 },
	{ 0, 0, 0, 0, { 0, 9 }, 20, 0, 100, 0 },
	{ 0, 0, 0, 0, { 9, 9 }, 10, 5, 50, 0 },
	{ 0, 0, 0, 0, { 3, 0, 0, 1 }, 0, 0, 25, 25 },
	{ FAR, 100, 50, 0, { 1, 0, 0, 1 }, 0, 0, 50, 50 },
};

TEST_ROWS(lines_are_charged_from_their_own_memory, rows)
{
	const struct pmemu_layout layout = { NR_NODES, paths, rows[_i].pages,
					     rows[_i].signals, 5000 };
	const u64 signal[PMEMU_NR_SIGNALS] = {
		[PMEMU_SIGNAL_FILLS] = rows[_i].fills,
		[PMEMU_SIGNAL_FAR_FILLS] = rows[_i].far,
		[PMEMU_SIGNAL_EXPANDER_FILLS] = rows[_i].expander,
	};
	struct pmemu_blend blend = pmemu_blend_of(&layout, signal);

	ck_assert_int_eq(blend.offset_ps / 1000, rows[_i].offset_ns);
	ck_assert_int_eq(blend.doubt_ps / 1000, rows[_i].doubt_ns);
	ck_assert_uint_eq(blend.far_share, PMEMU_RATIO(rows[_i].far_pct, 100));
	ck_assert_uint_eq(blend.unmeasured_share,
			  PMEMU_RATIO(rows[_i].unmeasured_pct, 100));
}

TEST(far_lines_with_no_route_at_all_are_unmeasured)
{
	const u64 signal[PMEMU_NR_SIGNALS] = {
		[PMEMU_SIGNAL_FILLS] = 4, [PMEMU_SIGNAL_FAR_FILLS] = 1
	};
	const struct pmemu_layout layout = { 1, paths, (u64[]){ 9 }, FAR, 0 };

	ck_assert_uint_eq(pmemu_blend_of(&layout, signal).unmeasured_share,
			  PMEMU_RATIO(1, 4));
}

static const struct pmemu_calibration dram = { .dram_latency_ps = 100000,
					       .stall_per_miss_ps = 70000 };

TEST(a_shift_never_leaves_a_figure_of_zero)
{
	struct pmemu_calibration shifted = pmemu_calibration_shift(&dram,
								   -80000);

	ck_assert_uint_eq(shifted.dram_latency_ps, 20000);
	ck_assert_uint_eq(shifted.stall_per_miss_ps, 1000);
}

/* 10 us at 1 GHz. */
static struct pmemu_counts with_misses(u64 misses)
{
	return (struct pmemu_counts){
		.cycles = 10000,
		.busy_ps = 10000000,
		.signal[PMEMU_SIGNAL_L3_MISSES] = misses,
	};
}

TEST(only_prefetched_lines_are_scaled_up)
{
	const struct pmemu_counts counts = with_misses(100);

	ck_assert_uint_eq(
		pmemu_traffic_with_prefetches(100, 200, &counts, &dram), 100);
	ck_assert_uint_eq(
		pmemu_traffic_with_prefetches(150, 200, &counts, &dram), 200);
}

TEST(a_chase_hides_no_stream_but_a_few_misses_may)
{
	const struct pmemu_counts chase = with_misses(100),
				  scan = with_misses(10);

	ck_assert_uint_eq(pmemu_traffic_at_most(&chase, &dram), 100);
	ck_assert_uint_eq(pmemu_traffic_at_most(&scan, &dram), 640);
}
