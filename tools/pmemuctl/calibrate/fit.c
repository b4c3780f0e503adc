// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/calibrate/fit.h"

#include <stdio.h>

#include "tools/lib/base/json.h"
#include "tools/lib/base/units.h"

/* The caller's own node comes first in a new profile. */
static const struct pmemu_node_pair *find_home(
	const struct pmemu_profile *profile)
{
	for (size_t i = 0; i < profile->nr_pairs; i++) {
		const struct pmemu_node_pair *pair = &profile->pairs[i];

		if (pair->core_type == PMEMU_CORE_MAIN &&
		    pair->memory_node == pmemu_home_node(pair->cpu_node))
			return pair;
	}
	return NULL;
}

int attempt_fit(const struct pmemu_calibrator *calibrator,
		struct pmemu_profile *profile, struct fit_attempt *attempt,
		struct pmemu_error *err)
{
	const struct pmemu_node_pair *home = find_home(profile);

	if (!home)
		return pmemu_fail(
			err, EAGAIN,
			"cannot fit the model: no main core could be calibrated on its own memory; try again when the machine is quieter, outside any cpuset");
	if (pmemu_fit_observe(calibrator, home, &attempt->seen, err))
		return pmemu_error_prefix(err, "cannot fit the model: ");
	attempt->fit = pmemu_fit_search(&attempt->seen);
	profile->fit = pmemu_fit_is_better(&attempt->fit) ?
			       attempt->fit :
			       (struct pmemu_fit){};
	return 0;
}

void print_fit(const struct pmemu_fit *fit)
{
	const struct pmemu_constants *constants = &fit->constants;

	printf("Fitted against node %u: stream depth %.1f, late prefetch gain %.2f and slack %s\n",
	       fit->slow_node, constants->stream_depth_pct / 100.0,
	       constants->late_gain_pct / 100.0,
	       pmemu_format_ns(constants->late_slack_ns).text);
	printf("Mean error on kernels that the fit left out: %.2f%%; with the defaults: %.2f%%\n",
	       (double)fit->error_bp / PMEMU_BP_PER_PERCENT,
	       (double)fit->default_error_bp / PMEMU_BP_PER_PERCENT);
}

static double by_default(const struct fit_attempt *attempt, size_t kernel)
{
	return pmemu_fit_predict(&attempt->seen, kernel,
				 attempt->seen.calibration.constants);
}

static double by_fit(const struct fit_attempt *attempt, size_t kernel)
{
	return pmemu_fit_predict(&attempt->seen, kernel,
				 attempt->fit.constants);
}

void print_fit_attempt(const struct fit_attempt *attempt)
{
	const struct pmemu_observations *seen = &attempt->seen;

	printf("Slowdowns on node %u's memory, at %s:\n", seen->slow_node,
	       pmemu_format_ns(seen->slow_latency_ns).text);
	printf("  %-30s %8s %8s %8s\n", "", "measured", "default", "fitted");
	for (size_t i = 0; i < PMEMU_NR_KERNELS; i++)
		printf("  %-30s %8.2f %8.2f %8.2f\n", pmemu_kernels[i].name,
		       seen->slowdown[i], by_default(attempt, i),
		       by_fit(attempt, i));
	print_fit(&attempt->fit);
	if (!pmemu_fit_is_better(&attempt->fit))
		puts("The fit is no better than the defaults, so those hold.");
}

json_t *fit_attempt_json(const struct fit_attempt *attempt)
{
	json_t *json = pmemu_fit_to_json(&attempt->fit),
	       *kernels = json_array();

	for (size_t i = 0; i < PMEMU_NR_KERNELS; i++)
		pmemu_json_append(&kernels,
				  json_pack("{ss sf sf sf}", "name",
					    pmemu_kernels[i].name, "measured",
					    attempt->seen.slowdown[i],
					    "default", by_default(attempt, i),
					    "fitted", by_fit(attempt, i)));
	pmemu_json_put(&json, "taken",
		       json_boolean(pmemu_fit_is_better(&attempt->fit)));
	pmemu_json_put(&json, "slow_latency_ns",
		       pmemu_json_number(attempt->seen.slow_latency_ns));
	pmemu_json_put(&json, "kernels", kernels);
	return json;
}
