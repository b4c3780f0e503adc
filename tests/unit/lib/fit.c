// SPDX-License-Identifier: GPL-2.0
/* The search, on made-up kernels that are all prefetched streams. */
#include "arch/unified.h"
#include "tests/unit/unit.h"
#include "tools/lib/fit/fit.h"

static struct pmemu_observations seen = {
	.calibration = { .dram_latency_ps = 100000,
			 .stall_per_miss_ps = 67000,
			 .constants.stream_depth_pct = 2000 },
	.slow_node = 1,
	.slow_latency_ns = 400,
};

/* Each takes 10 ns a line on DRAM, and on the slow node what its family's depth allows. */
static struct pmemu_fit fit_to(double depth, double depth_of_copies)
{
	for (size_t i = 0; i < PMEMU_NR_KERNELS; i++) {
		seen.counts[i] = (struct pmemu_counts){
			.cycles = 10000,
			.busy_ps = 10000 * PS_PER_NS,
			.signals = PMEMU_SIGNAL(L3_STALLS) |
				   PMEMU_SIGNAL(READ_LINES),
			.signal[PMEMU_SIGNAL_READ_LINES] = 1000,
		};
		seen.slowdown[i] = 40 / (pmemu_kernels[i].family ==
							 PMEMU_FAMILY_COPIES ?
						 depth_of_copies :
						 depth);
	}
	return pmemu_fit_search(&seen);
}

TEST(a_fit_finds_the_depth_and_leaves_the_rest)
{
	const struct pmemu_constants own =
		pmemu_unified_constants((struct pmemu_constants){});
	struct pmemu_fit fit = fit_to(28.2, 28.2);

	ck_assert(pmemu_fit_is_better(&fit));
	ck_assert_uint_eq(fit.constants.stream_depth_pct, 2820);
	ck_assert_uint_eq(fit.constants.late_gain_pct, own.late_gain_pct);
	ck_assert_uint_eq(fit.constants.late_slack_ns, own.late_slack_ns);
	ck_assert_uint_le(fit.error_bp, 1);
	ck_assert_uint_eq(fit.default_error_bp, 4100);
}

TEST(a_fit_that_gains_nothing_is_not_taken)
{
	struct pmemu_fit fit = fit_to(20, 20);

	ck_assert(!pmemu_fit_is_better(&fit));
}

TEST(a_family_is_scored_by_the_others_fit)
{
	struct pmemu_fit fit = fit_to(10, 20);

	/* The three copies are each 100% off, and the others right. */
	ck_assert_uint_eq(fit.error_bp, 1765);
}
