// SPDX-License-Identifier: GPL-2.0
/* On a machine whose counters can each count any signal. */
#include "arch/budget.h"
#include "tests/unit/unit.h"

#define S PMEMU_SIGNAL
#define STALLS (S(L3_STALLS) | S(STORE_STALLS))
#define FULL (STALLS | S(L2_STALLS) | S(L1_STALLS))
#define LINES S(READ_LINES)
#define FOUR (STALLS | LINES | S(L1_STALLS))
#define HIDDEN (S(L3_MISS_CYCLES) | S(INSTRUCTIONS))
#define FAR (S(FILLS) | S(FAR_FILLS))
#define NOTE(name) BIT(PMEMU_NOTE_##name)

static int nr_counters = 4, nr_of_sessions;
static bool has_uncore = true;

static bool fits_without_sessions(struct pmemu_needs needs)
{
	return __builtin_popcount(needs.user) +
		       __builtin_popcount(needs.with_kernel) <=
	       nr_counters;
}

static int check(struct pmemu_needs needs, struct pmemu_refusal *why)
{
	if (__builtin_popcount(needs.user) +
		    __builtin_popcount(needs.with_kernel) + nr_of_sessions <=
	    nr_counters)
		return 0;
	return pmemu_refuse(why, PMEMU_REASON_COUNTERS_TAKEN);
}

static bool start_uncore(void)
{
	return has_uncore;
}

/* Each test is a process of its own. */
static struct pmemu_supply supply = {
	.signals = (BIT(PMEMU_NR_SIGNALS) - 1) & ~S(PREFETCHES),
	.check = check,
	.fits_without_sessions = fits_without_sessions,
	.start_uncore = start_uncore,
};
static const struct pmemu_calibration dram = { .dram_latency_ps = 100000 };
static struct pmemu_wish wish = { .calibration = &dram };
static struct pmemu_device device = { .read_latency_ns = 300 };
static struct pmemu_budget budget;
static struct pmemu_refusal why;

static int choose(void)
{
	why = (struct pmemu_refusal){};
	supply.has_sessions = nr_of_sessions;
	return pmemu_budget_choose(&budget, &device, &wish, &supply, &why);
}

#define assert_chosen(wanted_model, wanted_signals)                         \
	do {                                                                \
		ck_assert_int_eq(choose(), 0);                              \
		ck_assert_int_eq(budget.model, PMEMU_MODEL_##wanted_model); \
		ck_assert_uint_eq(budget.signals, wanted_signals);          \
	} while (0)

#define assert_refused(...)                                            \
	do {                                                           \
		const u8 wanted[PMEMU_REASONS_MAX] = { __VA_ARGS__ };  \
		ck_assert_int_lt(choose(), 0);                         \
		ck_assert_mem_eq(why.reasons, wanted, sizeof(wanted)); \
	} while (0)

TEST(terms_go_as_counters_run_short)
{
	nr_counters = 8;
	assert_chosen(UNIFIED, FOUR | HIDDEN | S(L2_STALLS));
	nr_counters = 6;
	assert_chosen(UNIFIED, FOUR | HIDDEN);
	nr_counters = 5;
	assert_chosen(UNIFIED, FOUR | S(L2_STALLS));
	nr_counters = 4;
	assert_chosen(UNIFIED, FOUR);
	ck_assert_uint_eq(budget.notes, 0);
	nr_counters = 3;
	assert_chosen(UNIFIED, STALLS | LINES);
	ck_assert_uint_eq(budget.notes, NOTE(NO_PREFETCHES));
	nr_counters = 1;
	assert_chosen(UNIFIED, S(L3_STALLS));
	ck_assert_uint_eq(budget.notes, NOTE(NO_PREFETCHES) | NOTE(NO_STREAMS) |
						NOTE(NO_STORES));
	ck_assert(!budget.crowded);
}

TEST(a_named_model_is_kept_whole)
{
	wish.model = PMEMU_MODEL_FULL;
	nr_counters = 3;
	assert_refused(PMEMU_REASON_TOO_FEW_COUNTERS);
}

TEST(far_fills_outrank_terms_unless_bound)
{
	supply.has_far_memory = true;
	assert_chosen(UNIFIED, STALLS | FAR);
	wish.is_bound = true;
	assert_chosen(UNIFIED, FOUR);
}

TEST(the_kind_of_far_memory_outranks_the_lines)
{
	supply.has_far_memory = true;
	supply.far_part = S(EXPANDER_FILLS);
	nr_counters = 5;
	assert_chosen(UNIFIED, STALLS | FAR | S(EXPANDER_FILLS));
	ck_assert(budget.notes & NOTE(NO_STREAMS));
}

TEST(zen_counts_its_lines_once)
{
	supply.signals = S(L3_MISSES) | S(MEMORY_STALLS) | S(PREFETCHES) |
			 LINES;
	assert_chosen(UNIFIED, supply.signals & ~LINES);
	ck_assert_uint_eq(budget.notes, 0);
	device.read_kbps = 1000;
	assert_chosen(UNIFIED, supply.signals & ~S(PREFETCHES));
	wish.model = PMEMU_MODEL_MISSES;
	assert_chosen(MISSES, S(L3_MISSES) | LINES);
}

TEST(a_broken_counter_gives_way_to_misses)
{
	wish.broken_signals = S(L3_STALLS);
	assert_chosen(UNIFIED, S(L3_MISSES) | S(MEMORY_STALLS) |
				       S(STORE_STALLS) | LINES);
	ck_assert(!(budget.notes & NOTE(COARSE)));
	wish.broken_signals |= S(MEMORY_STALLS);
	ck_assert_int_eq(choose(), 0);
	ck_assert(budget.notes & NOTE(COARSE));
	wish.broken_signals |= S(L3_MISSES);
	assert_refused(PMEMU_REASON_MODEL_EVENT_BROKEN);
}

TEST(writes_take_the_uncore_or_else_l2)
{
	device.write_latency_ns = 1000;
	assert_chosen(UNIFIED, STALLS | S(READ_LINES) | S(DIRTY_LINES));
	ck_assert(budget.uses_uncore);
	has_uncore = false;
	assert_chosen(UNIFIED, STALLS | S(READ_LINES) | S(DIRTY_LINES));
	ck_assert(!budget.uses_uncore && budget.notes & NOTE(WRITES_OF_L2));
}

TEST(non_temporal_stores_are_counted_or_within_the_bound)
{
	device.write_kbps = 1000;
	nr_counters = 5;
	assert_chosen(UNIFIED, STALLS | LINES | S(DIRTY_LINES) | S(NT_LINES));
	ck_assert(!(budget.notes & NOTE(NO_NT_STORES)));
	nr_counters = 4;
	assert_chosen(UNIFIED, STALLS | LINES | S(DIRTY_LINES));
	ck_assert(budget.notes & NOTE(NO_NT_STORES));
	supply.signals &= ~S(NT_LINES);
	assert_chosen(UNIFIED, STALLS | LINES | S(STORES));
}

TEST(every_missing_event_is_a_reason)
{
	device = (struct pmemu_device){ .write_kbps = 1000,
					.has_slow_node = true };
	supply.signals = FULL;
	assert_refused(PMEMU_REASON_NO_REMOTE_EVENT,
		       PMEMU_REASON_NO_TRAFFIC_EVENT,
		       PMEMU_REASON_NO_WRITEBACK_EVENT);
	ck_assert_uint_eq(device.write_kbps, 1000);
}

TEST(a_missing_event_comes_before_taken_counters)
{
	device.read_kbps = 1000;
	supply.signals = FULL;
	nr_of_sessions = nr_counters;
	assert_refused(PMEMU_REASON_NO_TRAFFIC_EVENT,
		       PMEMU_REASON_COUNTERS_TAKEN);
}

TEST(a_presets_figure_is_left_out_and_watched)
{
	device.read_kbps = 5000;
	device.optional = BIT(PMEMU_DEVICE_A_READ_KBPS);
	supply.signals = STALLS | S(L3_MISSES);
	assert_chosen(UNIFIED, STALLS | S(L3_MISSES));
	ck_assert_uint_eq(device.read_kbps, 0);
	ck_assert_uint_eq(budget.left_out, device.optional);
	ck_assert_uint_eq(budget.watched[PMEMU_DEVICE_A_READ_KBPS], 5000);

	pmemu_budget_revise(&budget, &device);
	ck_assert(pmemu_budget_watches(&budget));
	device.optional = 0;
	pmemu_budget_revise(&budget, &device);
	ck_assert(!pmemu_budget_watches(&budget) && !budget.left_out);
}

TEST(whoever_is_in_the_way_is_blamed)
{
	wish.model = PMEMU_MODEL_STALLS;
	nr_of_sessions = 3;
	assert_refused(PMEMU_REASON_SESSIONS_HOLD_COUNTERS);

	/* Ending this session would not help. */
	nr_of_sessions = 1;
	supply.taken.user = S(L3_HITS) | S(L3_MISSES) | S(L2_STALLS);
	assert_refused(PMEMU_REASON_TARGETS_HOLD_COUNTERS);

	nr_of_sessions = 0;
	supply.taken = (struct pmemu_needs){ .with_kernel = FULL };
	assert_refused(PMEMU_REASON_KERNEL_TIME_DIFFERS);
}

TEST(a_term_lost_to_others_is_noted)
{
	supply.taken.user = S(L3_MISSES);
	assert_chosen(UNIFIED, STALLS | LINES);
	ck_assert(budget.crowded);
}
