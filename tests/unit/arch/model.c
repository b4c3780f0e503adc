// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "arch/arith.h"
#include "arch/model.h"
#include "tests/unit/unit.h"

#define TRIALS 20000

static const enum pmemu_model_id models[] = {
	PMEMU_MODEL_STALLS,   PMEMU_MODEL_FULL,	  PMEMU_MODEL_QUARTZ,
	PMEMU_MODEL_WEIGHTED, PMEMU_MODEL_MISSES,
};

/* With the default one, whose signals are not fixed. */
static const enum pmemu_model_id all_models[] = {
	PMEMU_MODEL_STALLS,   PMEMU_MODEL_FULL,	  PMEMU_MODEL_QUARTZ,
	PMEMU_MODEL_WEIGHTED, PMEMU_MODEL_MISSES, PMEMU_MODEL_UNIFIED,
};

static const struct pmemu_calibration skylake = {
	.dram_latency_ps = 90000,
	.stall_per_miss_ps = 60000,
};

/* At 2 GHz, from times in ns. */
static struct pmemu_counts epoch(u64 busy, u64 l1, u64 l2, u64 l3, u64 stores)
{
	return (struct pmemu_counts){
		.cycles = 2 * busy,
		.busy_ps = busy * PS_PER_NS,
		.signal = {
			[PMEMU_SIGNAL_L1_STALLS] = 2 * l1,
			[PMEMU_SIGNAL_L2_STALLS] = 2 * l2,
			[PMEMU_SIGNAL_L3_STALLS] = 2 * l3,
			[PMEMU_SIGNAL_STORE_STALLS] = 2 * stores,
		},
	};
}

static u64 delay_ns(enum pmemu_model_id model, struct pmemu_counts counts,
		    u32 latency_ns, struct pmemu_calibration calibration)
{
	const struct pmemu_device device = { .read_latency_ns = latency_ns };
	struct pmemu_delay delay;

	return pmemu_model_delay_ns(model, &counts, &device, &calibration,
				    &delay);
}

/* Each test is a process of its own, and so starts from this seed. */
static u64 random_below(u64 limit)
{
	static unsigned short state[3] = { 1, 2, 3 };
	u64 high = (u32)jrand48(state);

	return (high << 32 | (u32)jrand48(state)) % limit;
}

/* Of any magnitude, and often at an end of the range. */
static u64 random_wild(void)
{
	switch (random_below(8)) {
	case 0:
		return 0;
	case 1:
		return PMEMU_SATURATED;
	default:
		return random_below(PMEMU_SATURATED) >> random_below(64);
	}
}

static struct pmemu_counts wild_counts(void)
{
	struct pmemu_counts counts = { 0 };

	counts.signals = random_wild();
	counts.window = random_wild();
	counts.cycles = random_wild();
	counts.busy_ps = random_wild();
	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		counts.signal[i] = random_wild();
	return counts;
}

/* Up to 1 ms, with stalls that need not nest. */
static struct pmemu_counts plausible_counts(void)
{
	u64 busy = 1000 + random_below(1000000);
	struct pmemu_counts counts = epoch(busy, 0, 0, 0, 0);

	counts.signals = random_below(BIT(PMEMU_NR_SIGNALS));
	counts.window = 224;
	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		counts.signal[i] = random_below(counts.cycles);
	return counts;
}

TEST(stalls_charges_each_miss_and_store)
{
	ck_assert_uint_eq(delay_ns(PMEMU_MODEL_STALLS,
				   epoch(9000, 0, 0, 600, 180), 300, skylake),
			  (10 + 2) * 210);
}

TEST(weighted_is_calibrated_and_charges_stores)
{
	struct pmemu_counts counts = epoch(9000, 0, 2400, 0, 180);

	counts.signal[PMEMU_SIGNAL_L3_HITS] = 70;
	counts.signal[PMEMU_SIGNAL_L3_MISSES] = 30;
	ck_assert_uint_eq(pmemu_model_load_stalls(PMEMU_MODEL_WEIGHTED,
						  &counts),
			  2 * 1800);
	ck_assert_uint_eq(delay_ns(PMEMU_MODEL_WEIGHTED, counts, 300, skylake),
			  (30 + 2) * 210);
}

TEST(misses_overlap_as_stated_or_as_they_must_have)
{
	struct pmemu_counts counts = epoch(7200, 0, 0, 0, 0);
	struct pmemu_calibration two_at_once = skylake;

	two_at_once.parallelism_pct = 200;
	counts.signal[PMEMU_SIGNAL_L3_MISSES] = 80;
	ck_assert_uint_eq(delay_ns(PMEMU_MODEL_MISSES, counts, 300, skylake),
			  80 * 210);
	ck_assert_uint_eq(delay_ns(PMEMU_MODEL_MISSES, counts, 300,
				   two_at_once),
			  40 * 210);
	counts.signal[PMEMU_SIGNAL_L3_MISSES] = 800;
	ck_assert_uint_eq(delay_ns(PMEMU_MODEL_MISSES, counts, 300, skylake),
			  90 * 210);
}

static const struct {
	u32 read_ns, write_ns, written_lines, total_ns, write_share_ns;
} write_rows[] = {
	{ 300, 0, 10, 2100, 0 },       { 300, 50, 10, 2100, 0 },
	{ 300, 1000, 0, 2100, 0 },     { 300, 1000, 4, 4900, 2800 },
	{ 300, 1000, 99, 9100, 7000 }, { 0, 1000, 10, 9100, 9100 },
	{ 0, 50, 10, 0, 0 },
};

TEST_ROWS(a_miss_that_evicts_a_dirty_line_takes_the_longer_latency, write_rows)
{
	const struct pmemu_device device = {
		.read_latency_ns = write_rows[_i].read_ns,
		.write_latency_ns = write_rows[_i].write_ns,
	};
	struct pmemu_counts counts = epoch(9000, 0, 0, 600, 0);
	struct pmemu_delay delay;

	counts.signal[PMEMU_SIGNAL_READ_LINES] = 10;
	counts.written_lines = write_rows[_i].written_lines;
	ck_assert_uint_eq(pmemu_model_delay_ns(PMEMU_MODEL_STALLS, &counts,
					       &device, &skylake, &delay),
			  write_rows[_i].total_ns);
	ck_assert_uint_eq(delay.write_ps / PS_PER_NS,
			  write_rows[_i].write_share_ns);
}

static const struct {
	u32 remote_loads, remote_lines, waits;
} node_rows[] = {
	{ 0, 0, 0 }, { 4, 4, 4 }, { 0, 1, 1 }, { 4, 9, 6 }, { 50, 50, 10 },
};

TEST_ROWS(no_more_waits_than_the_slow_node_served, node_rows)
{
	const struct pmemu_device device = { .read_latency_ns = 300,
					     .has_slow_node = true };
	struct pmemu_counts counts = epoch(9000, 0, 0, 600, 180);
	struct pmemu_delay delay;

	counts.signal[PMEMU_SIGNAL_REMOTE_LOADS] = node_rows[_i].remote_loads;
	counts.signal[PMEMU_SIGNAL_REMOTE_LINES] = node_rows[_i].remote_lines;
	ck_assert_uint_eq(pmemu_model_delay_ns(PMEMU_MODEL_STALLS, &counts,
					       &device, &skylake, &delay),
			  node_rows[_i].waits * 210);
}

/* In ns, of ten load misses, and of stores that are counted as stalled meanwhile. */
static const struct {
	u64 busy, stores, fills, store_waits;
} overlap_rows[] = {
	{ 900, 600, 10, 0 },   { 900, 600, 0, 0 },   { 1800, 600, 10, 0 },
	{ 1800, 900, 20, 10 }, { 1800, 900, 0, 10 }, { 1800, 900, 14, 4 },
};

TEST_ROWS(stores_behind_a_stalled_load_are_not_charged_again, overlap_rows)
{
	struct pmemu_counts counts = epoch(overlap_rows[_i].busy, 900, 900, 600,
					   overlap_rows[_i].stores);

	counts.stalls_overlap = true;
	counts.signal[PMEMU_SIGNAL_FILLS] = overlap_rows[_i].fills;
	ck_assert_uint_eq(delay_ns(PMEMU_MODEL_STALLS, counts, 300, skylake),
			  (10 + overlap_rows[_i].store_waits) * 210);
}

TEST(quartz_is_the_published_formula)
{
	struct pmemu_counts counts = epoch(9000, 0, 1800, 0, 900);

	counts.signal[PMEMU_SIGNAL_L3_HITS] = 70;
	ck_assert_uint_eq(delay_ns(PMEMU_MODEL_QUARTZ, counts, 270, skylake),
			  0);
	counts.signal[PMEMU_SIGNAL_L3_MISSES] = 30;
	ck_assert_uint_eq(delay_ns(PMEMU_MODEL_QUARTZ, counts, 270, skylake),
			  1800 * 210 / 280 * 2);
}

TEST(full_limits_overlapping_misses)
{
	struct pmemu_counts counts = epoch(9000, 8800, 8800, 8700, 0);

	ck_assert_uint_eq(delay_ns(PMEMU_MODEL_STALLS, counts, 190, skylake),
			  14500);
	ck_assert_uint_eq(delay_ns(PMEMU_MODEL_FULL, counts, 190, skylake),
			  10000);
}

TEST(full_reports_each_term)
{
	const struct pmemu_counts counts = epoch(9000, 2600, 1200, 900, 450);
	const struct pmemu_device device = { .read_latency_ns = 180 };
	struct pmemu_delay delay;

	ck_assert_uint_eq(pmemu_model_delay_ns(PMEMU_MODEL_FULL, &counts,
					       &device, &skylake, &delay),
			  5063);
	ck_assert_uint_eq(delay.term_ps[PMEMU_TERM_LOADS], 1350000);
	ck_assert_uint_eq(delay.term_ps[PMEMU_TERM_STORES], 450000);
	ck_assert_uint_eq(delay.term_ps[PMEMU_TERM_PREFETCHES], 3262500);
}

TEST(full_leaves_cache_hits_alone)
{
	ck_assert_uint_eq(delay_ns(PMEMU_MODEL_FULL, epoch(9000, 8000, 0, 0, 0),
				   1000, skylake),
			  0);
	ck_assert_uint_eq(delay_ns(PMEMU_MODEL_FULL,
				   epoch(9000, 8000, 4000, 0, 0), 1000,
				   skylake),
			  0);
}

/* Per miss, in ns. */
static const struct {
	u32 latency, l1, l2, l3;
} chases[] = {
	{ 90, 88, 83, 60 },	{ 100, 98, 93, 67 },	{ 90, 87, 81, 62 },
	{ 90, 88, 83, 45 },	{ 90, 88, 83, 80 },	{ 70, 68, 63, 40 },
	{ 140, 138, 133, 110 }, { 150, 147, 138, 100 }, { 90, 90, 90, 90 },
};

static void assert_agreement(struct pmemu_counts counts,
			     struct pmemu_calibration calibration)
{
	u32 latency_ns = calibration.dram_latency_ps / PS_PER_NS + 1;

	for (; latency_ns <= PMEMU_LATENCY_MAX_NS;
	     latency_ns += latency_ns / 8) {
		double stalls = delay_ns(PMEMU_MODEL_STALLS, counts, latency_ns,
					 calibration);

		ck_assert_double_eq_tol(delay_ns(PMEMU_MODEL_FULL, counts,
						 latency_ns, calibration),
					stalls, 0.03 * stalls);
	}
}

TEST_ROWS(full_agrees_with_stalls_on_a_chase, chases)
{
	const struct pmemu_calibration calibration = {
		.dram_latency_ps = chases[_i].latency * PS_PER_NS,
		.stall_per_miss_ps = chases[_i].l3 * PS_PER_NS,
	};
	u64 misses;

	for (misses = 1; misses <= 100000000; misses *= 10)
		assert_agreement(epoch(misses * chases[_i].latency,
				       misses * chases[_i].l1,
				       misses * chases[_i].l2,
				       misses * chases[_i].l3, 0),
				 calibration);
}

TEST(full_agrees_on_a_chase_however_calibrated)
{
	struct pmemu_calibration calibration = skylake;
	u32 ns;

	for (ns = 10; ns <= 90; ns++) {
		calibration.stall_per_miss_ps = ns * PS_PER_NS;
		assert_agreement(epoch(90000, 88000, 83000, 60000, 0),
				 calibration);
	}
}

TEST_ROWS(nothing_is_owed_up_to_dram_latency, all_models)
{
	for (int i = 0; i < TRIALS; i++) {
		ck_assert_uint_eq(delay_ns(all_models[_i], wild_counts(), 90,
					   skylake),
				  0);
		ck_assert_uint_eq(delay_ns(all_models[_i], wild_counts(),
					   random_below(90), skylake),
				  0);
	}
}

/* A product that wrapped around would show here too, as a fall. */
TEST_ROWS(delay_never_falls_as_latency_rises, all_models)
{
	for (int i = 0; i < TRIALS; i++) {
		struct pmemu_counts counts = i % 2 ? wild_counts() :
						     plausible_counts();
		struct pmemu_calibration calibration = skylake;
		u32 a = random_wild(), b = random_wild();

		if (i % 3 == 0) {
			calibration.dram_latency_ps = random_wild();
			calibration.stall_per_miss_ps = random_wild();
		}
		ck_assert_uint_le(delay_ns(all_models[_i], counts,
					   a < b ? a : b, calibration),
				  delay_ns(all_models[_i], counts,
					   a < b ? b : a, calibration));
	}
}

TEST_ROWS(the_largest_counts_saturate, models)
{
	struct pmemu_counts counts = { .cycles = 1, .busy_ps = 500 };

	/* Time bounds the count of misses. */
	if (models[_i] == PMEMU_MODEL_MISSES)
		counts.cycles = counts.busy_ps = PMEMU_SATURATED;
	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		counts.signal[i] = PMEMU_SATURATED;
	ck_assert_uint_eq(delay_ns(models[_i], counts, PMEMU_LATENCY_MAX_NS,
				   skylake),
			  PMEMU_SATURATED / PS_PER_NS);
}

TEST_ROWS(a_long_run_owes_what_its_equal_epochs_do, models)
{
	const u64 epochs = 1000000;

	for (int i = 0; i < TRIALS; i++) {
		struct pmemu_counts one = plausible_counts(), all = one;

		all.cycles *= epochs;
		all.busy_ps *= epochs;
		for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++)
			all.signal[signal] *= epochs;
		/* Within the rounding of the short epoch to whole cycles. */
		ck_assert_double_eq_tol(
			(double)delay_ns(models[_i], all, 180, skylake) /
				epochs,
			delay_ns(models[_i], one, 180, skylake), 8);
	}
}

TEST_ROWS(only_the_declared_signals_are_read, models)
{
	ck_assert_int_le(__builtin_popcount(pmemu_model_signals(models[_i])),
			 4);
	for (int i = 0; i < TRIALS; i++) {
		struct pmemu_counts all = plausible_counts(), declared = all;

		for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++)
			if (!(pmemu_model_signals(models[_i]) & BIT(signal)))
				declared.signal[signal] = 0;
		ck_assert_uint_eq(delay_ns(models[_i], declared, 300, skylake),
				  delay_ns(models[_i], all, 300, skylake));
	}
}

/* Fails for a signal that a model charges for, but whose row says that it is free. */
TEST(only_signals_that_say_so_cause_a_delay)
{
	for (int i = 0; i < TRIALS; i++) {
		struct pmemu_counts counts = plausible_counts();

		for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++) {
			u64 alone[PMEMU_NR_SIGNALS] = {};

			alone[signal] = random_below(counts.cycles + 1);
			counts.signal[signal] = pmemu_model_may_delay(alone) ?
							0 :
							alone[signal];
		}
		for (int model = 0; model < PMEMU_NR_MODELS; model++)
			ck_assert(!delay_ns(model, counts, 90000, skylake));
	}
}

TEST_ROWS(no_delay_where_the_module_expects_none, all_models)
{
	int spared = 0;

	for (int i = 0; i < TRIALS; i++) {
		struct pmemu_counts counts = plausible_counts();

		for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++)
			counts.signal[signal] *= random_below(2);
		if (pmemu_model_may_delay(counts.signal))
			continue;
		spared++;
		ck_assert_uint_eq(
			delay_ns(all_models[_i], counts, 90000, skylake), 0);
	}
	ck_assert_int_gt(spared, 0);
}

TEST(full_stays_near_stalls_on_odd_epochs)
{
	for (int i = 0; i < TRIALS; i++) {
		struct pmemu_counts counts = plausible_counts();
		u64 stalls, full;

		for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++)
			counts.signal[signal] >>= random_below(24);
		stalls = delay_ns(PMEMU_MODEL_STALLS, counts, 90000, skylake);
		full = delay_ns(PMEMU_MODEL_FULL, counts, 90000, skylake);
		ck_assert_uint_le(full, 6 * stalls);
		ck_assert_uint_ge(full, stalls * 6 / 10);
	}
}

TEST(an_unknown_model_has_nothing)
{
	ck_assert_ptr_null(pmemu_model_name(PMEMU_MODEL_DEFAULT));
	ck_assert_ptr_null(pmemu_model_name(PMEMU_NR_MODELS));
	ck_assert_uint_eq(pmemu_model_signals(PMEMU_NR_MODELS), 0);
	ck_assert_uint_eq(
		delay_ns(PMEMU_NR_MODELS, plausible_counts(), 300, skylake), 0);
}
