// SPDX-License-Identifier: GPL-2.0
/* A device of 500 ns that is interleaved with 100 ns of DRAM, at 1 GHz. */
#include "arch/slice.h"
#include "tests/unit/unit.h"

#define NR_MISSES 1000

static const u32 percents[] = { 0, 25, 70, 100 };

TEST_ROWS(a_chase_owes_for_its_share_of_the_misses, percents)
{
	const struct pmemu_calibration dram = { .dram_latency_ps = 100000,
						.stall_per_miss_ps = 100000 };
	const struct pmemu_device device = { .read_latency_ns = 500 };
	struct pmemu_counts counts = {
		.cycles = 100 * NR_MISSES,
		.busy_ps = 100 * NR_MISSES * PS_PER_NS,
		.signals = PMEMU_SIGNAL(L3_STALLS),
		.signal[PMEMU_SIGNAL_L3_STALLS] = 100 * NR_MISSES,
		.written_lines = NR_MISSES,
	};
	double slow = NR_MISSES * percents[_i] / 100.0;
	const struct pmemu_cut cut = pmemu_cut_evenly(100 * percents[_i]);
	struct pmemu_delay delay;

	pmemu_slice_cut(&counts, &cut, 0);
	ck_assert_double_eq_tol(pmemu_model_delay_ns(PMEMU_MODEL_UNIFIED,
						     &counts, &device, &dram,
						     &delay),
				400 * slow, 20);
	ck_assert_double_eq_tol(counts.written_lines, slow, 1.5);
	ck_assert_uint_eq(pmemu_slice_span_ns(&counts), 100 * NR_MISSES);
}

TEST(epochs_of_one_miss_are_right_in_the_mean)
{
	const struct pmemu_cut cut = pmemu_cut_evenly(PMEMU_WHOLE_BP / 10);
	u64 misses = 0;

	for (u64 serial = 0; serial < 1000; serial++) {
		struct pmemu_counts counts = { .signal[PMEMU_SIGNAL_L3_MISSES] =
						       1 };

		pmemu_slice_cut(&counts, &cut, serial);
		misses += counts.signal[PMEMU_SIGNAL_L3_MISSES];
	}
	ck_assert_double_eq_tol(misses, 100, 3);
}
