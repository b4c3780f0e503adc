// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/fit/fit.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "arch/unified.h"

/*
 * What it costs to move a constant by a step, as an error summed over the kernels. So
 * one about which they say nothing stays as it is.
 */
#define STEP_COST 0.01

/* Each is a share of the default, in percent. */
static const u32 depths[] = { 50,  56,	63,  71,  79,  89, 100,
			      112, 126, 141, 159, 178, 200 };
static const u32 gains[] = { 25, 50, 71, 100, 141, 200, 400 };
static const u32 slacks[] = { 0, 50, 100, 150, 200 };

#define NR_CANDIDATES \
	(ARRAY_SIZE(depths) * ARRAY_SIZE(gains) * ARRAY_SIZE(slacks))

struct candidate {
	struct pmemu_constants constants;
	unsigned int steps;
	/* Summed over each family's kernels. */
	double error[PMEMU_NR_FAMILIES];
};

double pmemu_fit_predict(const struct pmemu_observations *seen, size_t kernel,
			 struct pmemu_constants constants)
{
	const struct pmemu_device device = { .read_latency_ns =
						     seen->slow_latency_ns };
	const struct pmemu_counts *counts = &seen->counts[kernel];
	struct pmemu_calibration calibration = seen->calibration;
	struct pmemu_delay delay;

	calibration.constants = constants;
	return 1 + (double)pmemu_model_delay_ns(PMEMU_MODEL_UNIFIED, counts,
						&device, &calibration, &delay) *
			   PS_PER_NS / counts->busy_ps;
}

/* Each list has the default in its middle. Takes its digit off *number. */
static void vary(u32 *constant, const u32 *shares, int count, size_t *number,
		 unsigned int *steps)
{
	int index = *number % count;

	*number /= count;
	*constant = *constant * shares[index] / 100;
	*steps += abs(index - count / 2);
}

static struct candidate make_candidate(const struct pmemu_observations *seen,
				       size_t number)
{
	struct candidate made = {
		.constants =
			pmemu_unified_constants(seen->calibration.constants),
	};
	struct pmemu_constants *constants = &made.constants;

	vary(&constants->stream_depth_pct, depths, ARRAY_SIZE(depths), &number,
	     &made.steps);
	vary(&constants->late_gain_pct, gains, ARRAY_SIZE(gains), &number,
	     &made.steps);
	vary(&constants->late_slack_ns, slacks, ARRAY_SIZE(slacks), &number,
	     &made.steps);
	constants->stream_depth_pct = MIN(constants->stream_depth_pct,
					  PMEMU_STREAM_DEPTH_MAX_PCT);

	for (size_t i = 0; i < PMEMU_NR_KERNELS; i++)
		made.error[pmemu_kernels[i].family] +=
			fabs(pmemu_fit_predict(seen, i, *constants) /
				     seen->slowdown[i] -
			     1);
	return made;
}

/* PMEMU_NR_FAMILIES leaves none out. */
static double error_without(const struct candidate *candidate, int left_out)
{
	double sum = 0;

	for (int family = 0; family < PMEMU_NR_FAMILIES; family++)
		if (family != left_out)
			sum += candidate->error[family];
	return sum;
}

static double loss(const struct candidate *candidate, int left_out)
{
	return error_without(candidate, left_out) +
	       STEP_COST * candidate->steps;
}

static u32 mean_bp(double error)
{
	return MIN(error / PMEMU_NR_KERNELS * 100 * PMEMU_BP_PER_PERCENT + 0.5,
		   UINT32_MAX);
}

struct pmemu_fit pmemu_fit_search(const struct pmemu_observations *seen)
{
	const struct candidate defaults = make_candidate(seen,
							 NR_CANDIDATES / 2);
	struct candidate best[PMEMU_NR_FAMILIES + 1];
	double error = 0;

	for (int left_out = 0; left_out <= PMEMU_NR_FAMILIES; left_out++)
		best[left_out] = defaults;
	for (size_t number = 0; number < NR_CANDIDATES; number++) {
		const struct candidate next = make_candidate(seen, number);

		for (int left_out = 0; left_out <= PMEMU_NR_FAMILIES;
		     left_out++)
			if (loss(&next, left_out) <
			    loss(&best[left_out], left_out))
				best[left_out] = next;
	}
	for (int family = 0; family < PMEMU_NR_FAMILIES; family++)
		error += best[family].error[family];
	return (struct pmemu_fit){
		.constants = best[PMEMU_NR_FAMILIES].constants,
		.slow_node = seen->slow_node,
		.error_bp = mean_bp(error),
		.default_error_bp =
			mean_bp(error_without(&defaults, PMEMU_NR_FAMILIES)),
	};
}
