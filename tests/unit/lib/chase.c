// SPDX-License-Identifier: GPL-2.0
#include "tests/unit/unit.h"
#include "tools/lib/calibration/chase.h"
#include "tools/lib/base/samples.h"

TEST(size_follows_the_cache_within_bounds)
{
	ck_assert_uint_eq(pmemu_chase_size(256), 8 * MIB);
	ck_assert_uint_eq(pmemu_chase_size(39424), 64 * MIB);
	ck_assert_uint_eq(pmemu_chase_size(1000), 16 * MIB);
	ck_assert_uint_eq(pmemu_chase_size(UINT32_MAX), 64 * MIB);
}

TEST(one_random_cycle_visits_every_slot)
{
	const size_t slots = 2 * MIB / PMEMU_CHASE_STRIDE;
	size_t steps = 0, to_same_page = 0;
	struct pmemu_chase chase;
	struct pmemu_error err;
	const void *start;

	ck_assert_int_eq(pmemu_chase_create(&chase, 2 * MIB, &err), 0);
	ck_assert_uint_eq((uintptr_t)chase.memory % (2 * MIB), 0);
	start = chase.position;
	do {
		uintptr_t from = (uintptr_t)chase.position;

		pmemu_chase_run(&chase, 1);
		to_same_page += (from ^ (uintptr_t)chase.position) < 4096;
	} while (++steps <= slots && chase.position != start);
	ck_assert_uint_eq(steps, slots);
	ck_assert_uint_lt(to_same_page, slots / 100);
	pmemu_chase_destroy(&chase);
}

TEST(a_lap_is_flushed_before_it_runs_out)
{
	const u64 lap = 2 * MIB / PMEMU_CHASE_STRIDE;
	struct pmemu_chase chase;
	struct pmemu_error err;

	ck_assert_int_eq(pmemu_chase_create(&chase, 2 * MIB, &err), 0);
	ck_assert_uint_eq(chase.cold_steps, 0);
	for (int round = 0; round < 9; round++) {
		u64 steps = pmemu_chase_round_steps(&chase);

		ck_assert_uint_eq(chase.cold_steps, lap - round % 4 * steps);
		pmemu_chase_run(&chase, steps);
	}
	pmemu_chase_destroy(&chase);
}

/* Idle rounds take 99 to 101, and the others up to four times as long. */
static struct pmemu_summary with_disturbed(int percent)
{
	double samples[100];

	for (int i = 0; i < 100; i++)
		samples[i] = i < percent ? 110 + 3 * i : 99 + i % 3;
	return pmemu_summarize_quiet(samples, 100);
}

TEST(quiet_rounds_give_the_idle_figure)
{
	ck_assert_double_eq(with_disturbed(0).median, 100);
	ck_assert_double_eq(with_disturbed(70).median, 100);
	ck_assert_double_lt(with_disturbed(70).noise, 0.05);
	ck_assert_double_gt(with_disturbed(100).noise, 0.05);
}

TEST(outliers_move_neither_median_nor_noise)
{
	double samples[] = { 900, 102, 100, 1, 98 };
	struct pmemu_summary summary = pmemu_summarize(samples, 5);

	ck_assert_double_eq(summary.median, 100);
	ck_assert_double_eq_tol(summary.noise, 0.04, 1e-9);
	ck_assert_double_eq(pmemu_summarize(samples, 2).median, 49.5);
	ck_assert_double_eq(pmemu_summarize(samples, 1).noise, 0);
}
