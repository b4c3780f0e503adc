// SPDX-License-Identifier: GPL-2.0
/* Each case's right value follows from how the loop uses memory, on 90 ns of DRAM. */
#include "arch/unified.h"
#include "arch/x86/cpu.h"
#include "tests/unit/unit.h"

#define S PMEMU_SIGNAL
#define STEPS 1000
#define FOUR (S(L3_STALLS) | S(STORE_STALLS) | S(L1_STALLS) | S(READ_LINES))
#define HIDDEN (FOUR | S(L3_MISS_CYCLES) | S(INSTRUCTIONS))
#define ALL (HIDDEN | S(L2_STALLS))
#define HASWELL (S(L3_MISSES) | S(L2_STALLS) | S(STORE_STALLS) | S(READ_LINES))
#define COARSE (S(L3_MISSES) | S(PREFETCHES))
#define ZEN3 (COARSE | S(L3_MISS_CYCLES))
#define ZEN4 (COARSE | S(MEMORY_STALLS))

/* For one step: times in ns, and counts. */
struct step {
	double busy, l1, l2, l3, stores, any_level, in_flight;
	double misses, prefetches, instructions, beyond_l2;
};

static struct pmemu_calibration calibration = {
	.dram_latency_ps = 90000,
	.constants.stream_depth_pct = 2000,
};
static struct pmemu_device device;
static struct pmemu_delay delay;

/* At 1 GHz. A signal that is not counted stays 0. */
static struct pmemu_counts counts_of(struct step step, u32 signals)
{
	const double each[PMEMU_NR_SIGNALS] = {
		[PMEMU_SIGNAL_L1_STALLS] = step.l1,
		[PMEMU_SIGNAL_L2_STALLS] = step.l2,
		[PMEMU_SIGNAL_L3_STALLS] = step.l3,
		[PMEMU_SIGNAL_STORE_STALLS] = step.stores,
		[PMEMU_SIGNAL_MEMORY_STALLS] = step.any_level,
		[PMEMU_SIGNAL_L3_MISS_CYCLES] =
			signals == ZEN3 ? step.beyond_l2 : step.in_flight,
		[PMEMU_SIGNAL_L3_MISSES] = step.misses,
		[PMEMU_SIGNAL_PREFETCHES] = step.prefetches,
		[PMEMU_SIGNAL_READ_LINES] = step.misses + step.prefetches,
		[PMEMU_SIGNAL_INSTRUCTIONS] = step.instructions,
	};
	struct pmemu_counts counts = { .cycles = STEPS * step.busy,
				       .busy_ps = STEPS * step.busy * PS_PER_NS,
				       .signals = signals,
				       .window = 224 };

	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		counts.signal[i] = signals & BIT(i) ? STEPS * each[i] : 0;
	return counts;
}

static double step_ns_of(struct pmemu_counts counts, u32 latency_ns)
{
	device.read_latency_ns = latency_ns;
	calibration.stall_per_miss_ps = counts.signals & S(L3_STALLS) ? 60000 :
									83000;
	return (counts.busy_ps / PS_PER_NS +
		(double)pmemu_model_delay_ns(PMEMU_MODEL_UNIFIED, &counts,
					     &device, &calibration, &delay)) /
	       STEPS;
}

static double step_ns(struct step step, u32 signals, u32 latency_ns)
{
	return step_ns_of(counts_of(step, signals), latency_ns);
}

#define assert_within(got, wanted, pct) \
	ck_assert_double_eq_tol(got, wanted, (wanted) * (pct) / 100.0)

static const struct step chase = { 90, 88, 83, 60, 0, 89, 60, 1, 0, 3, 83 };
static const struct step slow_scan = { 30, .misses = 0, .prefetches = 1,
				       .instructions = 100 };

static const u32 signal_sets[] = { S(L3_STALLS), FOUR, HIDDEN, ALL,
				   HASWELL,	 ZEN3, ZEN4,   COARSE };

TEST_ROWS(a_chase_takes_the_latency, signal_sets)
{
	for (u32 ns = 91; ns <= PMEMU_LATENCY_MAX_NS; ns += ns / 4)
		assert_within(step_ns(chase, signal_sets[_i], ns), ns, 0.5);
}

TEST_ROWS(eight_chases_take_an_eighth_each, signal_sets)
{
	const struct step eight = {
		11.25, 9, 9, 7.6, 0, 11, 9, 1, 0, 9, 11.25
	};

	/* L2's stalls alone do not see the work beside the waits. */
	assert_within(step_ns(eight, signal_sets[_i], 2000), 250,
		      signal_sets[_i] == HASWELL ? 14 : 10);
}

TEST_ROWS(hits_in_l2_cost_nothing, signal_sets)
{
	const struct step hits = { 5, 4, .any_level = 4.5, .instructions = 3 };

	ck_assert_double_eq(step_ns(hits, signal_sets[_i], 2000), 5);
}

static const u32 with_lines[] = { FOUR, ALL, HASWELL, ZEN3, ZEN4 };

TEST_ROWS(a_stream_keeps_its_pace_until_littles_law_binds, with_lines)
{
	ck_assert_double_eq(step_ns(slow_scan, with_lines[_i], 590), 30);
	assert_within(step_ns(slow_scan, with_lines[_i], 2000), 100, 0.1);
	assert_within(delay.term_ps[PMEMU_TERM_IN_FLIGHT], STEPS * 70000, 0.1);
}

TEST(no_stream_slows_by_more_than_the_latency)
{
	struct step deep = slow_scan;

	deep.busy = 2;
	assert_within(step_ns(deep, FOUR, 900), 20, 0.1);
}

TEST(fills_stand_in_for_lines)
{
	struct pmemu_counts counts = counts_of(slow_scan,
					       S(L3_STALLS) | S(FILLS));

	counts.signal[PMEMU_SIGNAL_FILLS] = STEPS;
	assert_within(step_ns_of(counts, 2000), 100, 0.1);
}

TEST(only_the_slow_nodes_lines_are_bound)
{
	struct pmemu_counts counts = counts_of(slow_scan,
					       FOUR | S(REMOTE_LINES));

	device.has_slow_node = true;
	counts.signal[PMEMU_SIGNAL_REMOTE_LINES] = STEPS / 2;
	assert_within(step_ns_of(counts, 2000), 50, 0.1);
}

TEST(zen_sees_misses_that_come_in_bursts)
{
	const struct step burst = { 1000, .any_level = 88, .misses = 8,
				    .beyond_l2 = 83 };

	assert_within(step_ns(burst, ZEN4, 1090), 2000, 0.1);
	assert_within(step_ns(burst, ZEN3, 1090), 2000, 0.1);
	assert_within(step_ns(burst, COARSE, 1090), 9000, 0.1);
	calibration.parallelism_pct = 800;
	assert_within(step_ns(burst, COARSE, 1090), 2000, 0.1);
	/* A stated parallelism is only for want of anything better. */
	assert_within(step_ns(chase, ZEN3, 1090), 1090, 0.5);
	assert_within(step_ns(chase, ZEN4, 1090), 1090, 0.5);
}

/* Two misses fit into the window, and 76 instructions of their 300 do not. */
TEST(misses_that_the_window_hides_come_out_on_slow_memory)
{
	const struct step gather = { 75, .in_flight = 50, .misses = 1,
				     .instructions = 150 };

	assert_within(step_ns(gather, HIDDEN, 2000), (2000 + 76 * 0.5) / 2,
		      0.5);
}

TEST(a_burst_is_one_round_however_sparse)
{
	const struct step burst = { 1034,
				    34,
				    34,
				    34,
				    .in_flight = 60,
				    .misses = 8,
				    .instructions = 4000 };

	assert_within(step_ns(burst, HIDDEN, 2000), 2000 + 1000 - 56, 0.5);
}

TEST(late_prefetches_cost_what_is_beyond_the_slack)
{
	const struct step late = { 100, 23, 12, 12, .prefetches = 1 };

	calibration.constants.late_gain_pct = 450;
	calibration.constants.late_slack_ns = 30;
	step_ns(late, ALL, 120);
	ck_assert_uint_eq(delay.term_ps[PMEMU_TERM_PREFETCHES], 0);
	step_ns(late, ALL, 220);
	assert_within(delay.term_ps[PMEMU_TERM_PREFETCHES], STEPS * 50000, 0.1);
}

/* The L1 look-up is a smaller share of a longer miss. */
TEST(a_chase_in_far_memory_has_no_late_prefetches)
{
	const struct step far = { 250, 248, 243, 217, .misses = 1 };
	const struct pmemu_counts counts = counts_of(far, S(L3_STALLS) |
								  S(L1_STALLS));

	calibration.dram_latency_ps = 250000;
	calibration.stall_per_miss_ps = 217000;
	device.read_latency_ns = 450;
	ck_assert_uint_eq(pmemu_model_delay_ns(PMEMU_MODEL_UNIFIED, &counts,
					       &device, &calibration, &delay),
			  STEPS * 200);
}

TEST(no_prefetch_is_late_where_none_was_made)
{
	struct step with_hits = chase;

	with_hits.busy += 20;
	with_hits.l1 += 20;
	assert_within(step_ns(with_hits, FOUR, 1000), 1020, 0.1);
}

TEST(a_cpu_with_l3_stalls_never_goes_by_those_of_l2)
{
	u32 skylake = pmemu_cpu_signals(pmemu_cpu_by_key("skx"));

	ck_assert_uint_eq(pmemu_unified_signals(skylake, skylake), ALL);
	ck_assert_uint_eq(pmemu_unified_signals(skylake,
						skylake & ~S(L3_STALLS)),
			  S(L3_MISSES) | S(MEMORY_STALLS) | S(STORE_STALLS) |
				  S(READ_LINES));
	ck_assert_uint_eq(pmemu_unified_signals(skylake,
						S(L2_STALLS) | S(READ_LINES)),
			  0);
}

TEST(only_cpus_without_the_events_are_coarse)
{
	for (const struct pmemu_cpu *const *cpu = pmemu_cpus; *cpu; cpu++) {
		u32 signals = pmemu_cpu_signals(*cpu);

		ck_assert_msg(pmemu_model_is_coarse(pmemu_unified_signals(
				      signals, signals)) ==
				      !!strstr("bnl wsm-ex", (*cpu)->key),
			      "%s", (*cpu)->key);
		ck_assert_int_eq(!(signals & S(INSTRUCTIONS)),
				 !(*cpu)->core[PMEMU_CORE_MAIN]->window);
	}
}

TEST(the_origin_is_that_of_the_constants_in_use)
{
	ck_assert_int_eq(pmemu_model_origin(PMEMU_MODEL_UNIFIED, &calibration,
					    false),
			 PMEMU_ORIGIN_NOMINAL);
	ck_assert_int_eq(pmemu_model_origin(PMEMU_MODEL_UNIFIED, &calibration,
					    true),
			 PMEMU_ORIGIN_PUBLISHED);
	calibration.constants.late_gain_pct = 100;
	ck_assert_int_eq(pmemu_model_origin(PMEMU_MODEL_UNIFIED, &calibration,
					    true),
			 PMEMU_ORIGIN_FITTED);
	ck_assert_int_eq(pmemu_model_origin(PMEMU_MODEL_FULL, &calibration,
					    true),
			 PMEMU_ORIGIN_PUBLISHED);
	ck_assert_int_eq(pmemu_model_origin(PMEMU_MODEL_STALLS, &calibration,
					    true),
			 PMEMU_ORIGIN_NOMINAL);
}
