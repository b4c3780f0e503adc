// SPDX-License-Identifier: GPL-2.0
#include "arch/curves.h"

#include <stdlib.h>

#include "arch/traffic.h"
#include "tests/unit/unit.h"

#define ALL PMEMU_ALL_READS_BP
#define PCT(share) PMEMU_RATIO(share, 100)
#define IDLE_NS 200

static const struct pmemu_curves card = {
	2,
	{ { ALL, 3, { { 1000, IDLE_NS }, { 8000, 270 }, { 10000, 870 } } },
	  { ALL / 2, 2, { { 10000, 400 }, { 20000, 1200 } } } },
};

static const struct {
	u32 read_bp, load, rise_ns, cost_pct;
} points[] = {
	{ ALL, 0, 0, 100 },
	{ ALL, PCT(10), 0, 100 },
	{ ALL, PCT(45), 35, 100 },
	{ ALL, PCT(90), 370, 100 },
	{ ALL, PCT(100), 670, 100 },
	{ ALL, PCT(900), 670, 100 },
	/* Below its first point a curve comes from the idle latency. */
	{ ALL / 2, PCT(25), 100, 50 },
	{ 0, PCT(75), 600, 50 },
	{ ALL * 3 / 4, PCT(100), 835, 75 },
};

TEST_ROWS(latency_and_peak_follow_load_and_mix, points)
{
	ck_assert_uint_eq(pmemu_curves_rise_ns(&card, points[_i].read_bp,
					       points[_i].load),
			  points[_i].rise_ns);
	ck_assert_uint_eq(pmemu_curves_line_cost(&card, points[_i].read_bp),
			  PCT(points[_i].cost_pct));
}

/* Threads whose load is @in_flight / (@work_ns + the latency). */
static u32 next_ns(u32 latency_ns, u64 in_flight, u32 work_ns)
{
	return IDLE_NS +
	       pmemu_curves_next_rise_ns(&card, ALL, IDLE_NS,
					 in_flight / (work_ns + latency_ns),
					 latency_ns);
}

TEST(threads_that_only_wait_settle_in_one_window)
{
	for (u32 from_ns = IDLE_NS; from_ns <= 870; from_ns += 67)
		ck_assert_int_le(
			abs((int)next_ns(from_ns, PCT(90) * 570, 0) - 570), 1);
}

TEST_LOOP(others_come_to_it_from_one_side, 2)
{
	const int goal_ns = 570, work_ns = 400;
	int ns = _i ? 870 : IDLE_NS;

	for (int window = 0; window < 16; window++) {
		int next = next_ns(ns, PCT(90) * (u64)(work_ns + goal_ns),
				   work_ns);

		ck_assert_int_le(abs(next - goal_ns), abs(ns - goal_ns));
		ck_assert(_i ? next >= goal_ns - 1 : next <= goal_ns);
		ns = next;
	}
	ck_assert_int_le(abs(ns - goal_ns), 1);
}

static const struct pmemu_curves invalid[] = {
	{ .count = PMEMU_CURVES_MAX + 1 },
	{ 1, { { ALL, 0, {} } } },
	{ 1, { { ALL, PMEMU_CURVE_POINTS_MAX + 1, { { 1000, 200 } } } } },
	{ 1, { { ALL + 1, 1, { { 1000, 200 } } } } },
	{ 1, { { ALL, 1, { { 999, 200 } } } } },
	{ 1, { { ALL, 1, { { -1U, 200 } } } } },
	{ 1, { { ALL, 1, { { 1000, 0 } } } } },
	{ 1, { { ALL, 1, { { 1000, PMEMU_LATENCY_MAX_NS + 1 } } } } },
	{ 1, { { ALL, 2, { { 1000, 200 }, { 1000, 300 } } } } },
	{ 1, { { ALL, 2, { { 1000, 200 }, { 2000, 199 } } } } },
	{ 2, { { 0, 1, { { 1000, 200 } } }, { 0, 1, { { 1000, 200 } } } } },
	{ 2, { { ALL, 1, { { 1000, 200 } } }, { 0, 1, { { 16001, 200 } } } } },
};

TEST_ROWS(curves_that_could_not_be_searched_are_invalid, invalid)
{
	ck_assert(pmemu_curves_are_valid(&card));
	ck_assert(!pmemu_curves_are_valid(&invalid[_i]));
}

/* The sanitizers watch the search. */
TEST(any_valid_curves_give_a_rise_within_them)
{
	srandom(1);
	for (int round = 0; round < 20000; round++) {
		struct pmemu_curves curves = card;
		u32 *words = (u32 *)&curves.curve[random() % 2];

		words[random() % 7] = (u32)random() << 1 >> random() % 32;
		if (!pmemu_curves_are_valid(&curves))
			continue;
		ck_assert_uint_lt(pmemu_curves_next_rise_ns(
					  &curves, random() % (ALL + 1),
					  IDLE_NS, ~0ULL >> random() % 64,
					  random()),
				  PMEMU_LATENCY_MAX_NS);
	}
}

static const struct {
	u64 lines, stall_ns;
	u32 queueing_ns;
} hosts[] = {
	{ 100, 8000, 0 },
	{ 100, 13000, 50 },
	/* Misses that overlap hide it. */
	{ 800, 13000, 0 },
	{ 100, 90000, 100 },
	{ 1, 160, 0 },
};

TEST_ROWS(stalls_beyond_those_of_the_lines_are_the_hosts_queueing, hosts)
{
	const struct pmemu_calibration idle = { .dram_latency_ps = 100000,
						.stall_per_miss_ps = 80000 };
	const struct pmemu_counts counts = {
		.cycles = 200000,
		.busy_ps = 100000 * PS_PER_NS,
		.signal[PMEMU_SIGNAL_L3_STALLS] = 2 * hosts[_i].stall_ns,
	};

	ck_assert_uint_eq(pmemu_traffic_queueing_ps(hosts[_i].lines, &counts,
						    &idle),
			  hosts[_i].queueing_ns * PS_PER_NS);
}
