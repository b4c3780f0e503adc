// SPDX-License-Identifier: GPL-2.0
/* Epochs of 100 us at 1 GHz, on 100 ns of DRAM, for a device of 500 ns. */
#include <stdlib.h>

#include "arch/shares.h"
#include "tests/unit/unit.h"

#define EPOCH_NS 100000
#define SLOW 0

static const struct pmemu_calibration dram = { .dram_latency_ps = 100000,
					       .stall_per_miss_ps = 100000,
					       .constants.stream_depth_pct =
						       1000 };
static const struct pmemu_device device = { .read_latency_ns = 500 };

static struct pmemu_counts epoch_of(u64 waits, u64 lines)
{
	return (struct pmemu_counts){
		.cycles = EPOCH_NS,
		.busy_ps = (u64)EPOCH_NS * PS_PER_NS,
		.signals = PMEMU_SIGNAL(L3_STALLS) | PMEMU_SIGNAL(READ_LINES),
		.signal[PMEMU_SIGNAL_L3_STALLS] = 100 * waits,
		.signal[PMEMU_SIGNAL_READ_LINES] = lines,
	};
}

/* An epoch in which @access was sampled, and gave one sample. */
static struct pmemu_stakes pass(struct pmemu_shares *shares,
				const struct pmemu_counts *counts,
				enum pmemu_access access,
				struct pmemu_observation seen)
{
	const struct pmemu_traffic traffic =
		pmemu_shares_traffic(shares, counts, &dram);
	struct pmemu_stakes stakes = {};

	pmemu_shares_raise_stakes(shares, &traffic, &device, &stakes);
	pmemu_shares_add_epoch(shares, &traffic, &stakes, BIT(access));
	if (seen.period)
		pmemu_shares_observe(shares, access, &seen);
	return stakes;
}

static struct pmemu_observation in(bool is_slow, u32 period)
{
	return (struct pmemu_observation){ .tier = is_slow ? SLOW : PMEMU_FAST,
					   .period = period };
}

static struct pmemu_cut cut_of(const struct pmemu_shares *shares,
			       const struct pmemu_counts *counts)
{
	const struct pmemu_traffic traffic =
		pmemu_shares_traffic(shares, counts, &dram);

	return pmemu_shares_cut(shares, &traffic, SLOW);
}

static double pct(u32 ratio)
{
	return 100.0 * ratio / PMEMU_RATIO_ONE;
}

static const unsigned int percents[] = { 0, 10, 25, 75, 100 };

TEST_ROWS(the_share_is_right_in_the_mean, percents)
{
	const struct pmemu_counts chase = epoch_of(1000, 1000);
	struct pmemu_shares shares = {};
	unsigned int seed = 1, nr_slow = 0;
	double sum = 0;

	for (int i = 0; i < 10000; i++) {
		bool is_slow = rand_r(&seed) % 100U < percents[_i];

		nr_slow += is_slow;
		pass(&shares, &chase, PMEMU_ACCESS_MISS, in(is_slow, 1000));
		sum += pct(cut_of(&shares, &chase).load_stalls);
	}
	ck_assert_double_eq_tol(sum / 10000, nr_slow / 100.0, 0.2);
}

TEST(a_new_phase_shows_within_five_samples)
{
	const struct pmemu_counts chase = epoch_of(1000, 1000);
	struct pmemu_shares shares = {};

	for (int i = 0; i < 105; i++)
		pass(&shares, &chase, PMEMU_ACCESS_MISS, in(i < 100, 1000));
	ck_assert_uint_eq(cut_of(&shares, &chase).time, 0);
}

TEST(further_memory_has_more_of_the_stalls_than_of_the_misses)
{
	const struct pmemu_counts chase = epoch_of(1000, 500);
	struct pmemu_shares shares = {};

	for (int i = 0; i < 200; i++) {
		struct pmemu_observation seen = in(i % 2, 500);

		seen.offset_ps = i % 2 ? 200000 : 0;
		pass(&shares, &chase, PMEMU_ACCESS_MISS, seen);
	}
	ck_assert_double_eq_tol(pct(cut_of(&shares, &chase).misses), 50, 3);
	ck_assert_double_eq_tol(pct(cut_of(&shares, &chase).load_stalls), 75,
				3);
}

/* A fast chase, and a slow stream of nine times its lines, beside @hits that miss only L1. */
static struct pmemu_stakes stream_beside_chase(
	struct pmemu_shares *shares, const struct pmemu_counts *counts,
	unsigned int hits)
{
	struct pmemu_stakes stakes = {};

	for (int i = 0; i < 400; i++) {
		pass(shares, counts, PMEMU_ACCESS_MISS, in(false, 500));
		pass(shares, counts, PMEMU_ACCESS_STORE, in(false, 0));
		stakes = pass(shares, counts, PMEMU_ACCESS_LOAD,
			      in(i * 9 % (10 + hits) < 9, 500 * (10 + hits)));
	}
	return stakes;
}

TEST(a_stream_has_the_time_of_a_chase_that_it_runs_under)
{
	const struct pmemu_counts both = epoch_of(500, 5000);
	struct pmemu_shares shares = {};

	stream_beside_chase(&shares, &both, 0);
	ck_assert_double_gt(pct(cut_of(&shares, &both).time), 95);
}

TEST(a_streams_lines_do_not_go_where_a_chases_misses_do)
{
	const struct pmemu_counts both = epoch_of(500, 5000);
	struct pmemu_shares shares = {};

	ck_assert_uint_eq(stream_beside_chase(&shares, &both, 0).doubt_ns, 0);
	ck_assert_uint_eq(cut_of(&shares, &both).load_stalls, 0);
	ck_assert_double_eq_tol(pct(cut_of(&shares, &both).lines), 90, 5);
}

TEST(hits_in_a_cache_put_a_stream_in_doubt)
{
	const struct pmemu_counts both = epoch_of(500, 5000);
	struct pmemu_shares shares = {};

	ck_assert_uint_gt(stream_beside_chase(&shares, &both, 30).doubt_ns,
			  EPOCH_NS / 4);
}

TEST(so_do_lines_that_no_sample_sees)
{
	const struct pmemu_counts stream = epoch_of(10, 5000);
	struct pmemu_shares shares = {};

	pass(&shares, &stream, PMEMU_ACCESS_LOAD, in(false, 0));
	pass(&shares, &stream, PMEMU_ACCESS_STORE, in(false, 0));
	ck_assert_uint_gt(pass(&shares, &stream, PMEMU_ACCESS_LOAD,
			       in(false, 0))
				  .doubt_ns,
			  EPOCH_NS / 4);
}
