// SPDX-License-Identifier: GPL-2.0
/* A made-up thread settles between stretches of work. A tick is a nanosecond here. */
#include <sys/param.h>

#include "tests/unit/unit.h"
#include "tools/libpmemu/backoff.h"

#define WAY_THERE 200
#define WAY_BACK 100
#define COST (WAY_THERE + WAY_BACK)
#define MISSLESS 50
#define ROUNDS 100000
/* The waste is 1/32 + 1/256 of the time taken, and this is of the true time. */
#define MOST_ERROR_PCT (100.0 * 9 / (256 - 9) + 0.05)

static struct backoff backoff;
static u64 now, owed, truth, way_there = WAY_THERE;

/* Returns whether the reading of a clock after the work settled. */
static bool work(u64 native, u64 debt)
{
	struct settlement settlement = { .start_tick = now += native,
					 .debt = owed += debt,
					 .cost = way_there + backoff.way_back,
					 .missless = MISSLESS };

	truth += native + debt;
	if (backoff_skips(&backoff, now))
		return false;
	now += MAX(settlement.cost, owed) - backoff.way_back + WAY_BACK;
	owed = 0;
	backoff_set_gap(&backoff, &settlement, now);
	backoff_finish(&backoff, &settlement, now);
	return true;
}

static double error_pct(void)
{
	return 100.0 * (now + owed) / truth - 100;
}

/* Returns how many of the operations ended unsettled. */
static int operate(int rounds, u64 between, u64 native, u64 debt)
{
	int unsettled = 0;

	while (rounds--) {
		work(between, 0);
		unsettled += !work(native, debt);
	}
	return unsettled;
}

static const u64 intervals[] = { 10, 100, 1000, 10000 };

TEST_ROWS(a_thread_that_never_misses_loses_little, intervals)
{
	for (u64 i = 0; i < 1000000000 / intervals[_i] / 10; i++)
		work(intervals[_i], 0);
	ck_assert_double_le(error_pct(), 0.5);
}

TEST(settlements_that_trap_cost_a_short_program_little)
{
	way_there = 14000;
	for (int i = 0; i < 50000; i++)
		work(100, 0);
	ck_assert_double_le(error_pct(), 4);
}

TEST(one_settlement_that_was_held_up_leaves_no_gap)
{
	way_there = 1000000;
	work(100, 0);
	ck_assert_uint_eq(backoff.gap, MISSLESS);
}

static const struct {
	u64 between, native, debt;
} operations[] = {
	{ 20, 100, 900 },    { 20, 300, 600 },	   { 20, 1000, 2000 },
	{ 200, 1000, 2000 }, { 500, 3000, 27000 }, { 10000, 2000, 4000 },
};

TEST_ROWS(an_operation_whose_debt_covers_the_cost_is_settled, operations)
{
	ck_assert_int_eq(operate(ROUNDS, operations[_i].between,
				 operations[_i].native, operations[_i].debt),
			 0);
	ck_assert_double_le(error_pct(), MOST_ERROR_PCT);
}

static const u64 small_debts[] = { 1, 20, 100, 200, 299 };

TEST_ROWS(smaller_debts_keep_the_mean_right, small_debts)
{
	operate(ROUNDS, 100, 100, small_debts[_i]);
	ck_assert_double_le(error_pct(), MOST_ERROR_PCT);
}

TEST(settling_returns_soon_after_an_idle_phase)
{
	operate(ROUNDS, 100, 100, 0);
	operate(200, 20, 1000, 2000);
	ck_assert_int_eq(operate(1000, 20, 1000, 2000), 0);
}

TEST(a_burst_of_calls_does_not_hide_the_operation_after_it)
{
	for (int round = 0; round < 1000; round++) {
		for (int i = 0; i < 20; i++)
			work(10, 0);
		ck_assert(work(1700, 3400));
	}
}

TEST(the_way_back_is_credited)
{
	operate(ROUNDS, 20, 1000, 2000);
	ck_assert_double_eq_tol(backoff.way_back, WAY_BACK, WAY_BACK / 8);
	ck_assert_double_eq_tol(error_pct(), 0, 0.2);
}
