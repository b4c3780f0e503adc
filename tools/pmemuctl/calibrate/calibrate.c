// SPDX-License-Identifier: GPL-2.0
#include <sched.h>
#include <stdlib.h>

#include "tools/lib/base/json.h"
#include "tools/lib/base/text.h"
#include "tools/lib/base/units.h"
#include "tools/lib/calibration/store.h"
#include "tools/pmemuctl/calibrate/fit.h"
#include "tools/pmemuctl/cli/command.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/target/target.h"

#define TRIAL_LATENCY_NS 1000

static const struct cli_option option_fit = {
	.name = "fit",
	.help = "also fit the model to this CPU, against a slower node's memory",
	.own_flag = &(bool){ false },
};

static void print_profile(const struct pmemu_profile *profile)
{
	for (size_t i = 0; i < profile->nr_pairs; i++) {
		const struct pmemu_node_pair *pair = &profile->pairs[i];

		printf("CPU node %u%s, memory node %u: DRAM %s, stall per miss %s, stream depth %.1f, noise %.1f%%%s\n",
		       pair->cpu_node,
		       pair->core_type == PMEMU_CORE_EFFICIENT ? " (E-core)" :
								 "",
		       pair->memory_node,
		       pmemu_format_ps(pair->dram_latency_ps).text,
		       pmemu_format_ps(pair->stall_per_miss_ps).text,
		       pair->stream_depth_pct / 100.0,
		       (double)pmemu_node_pair_noise_bp(pair) /
			       PMEMU_BP_PER_PERCENT,
		       pair->huge_pages ? "" : ", without huge pages");
	}
	printf("Interrupt cost: %s\n",
	       pmemu_format_ns(profile->interrupt_cost_ns).text);
	if (profile->e_core_interrupt_cost_ns)
		printf("Interrupt cost on an E-core: %s\n",
		       pmemu_format_ns(profile->e_core_interrupt_cost_ns).text);
}

/* @attempt is NULL without --fit. */
static json_t *result_json(const struct pmemu_profile *profile,
			   const struct fit_attempt *attempt, bool stored)
{
	json_t *json = pmemu_profile_to_json(profile);

	if (attempt)
		pmemu_json_put(&json, "fit_attempt", fit_attempt_json(attempt));
	pmemu_json_put(&json, "stored", json_boolean(stored));
	return json;
}

/* Whatever else keeps the trial from starting, the calibration says it better. */
static int try_counters(struct pmemu_calibrator *calibrator,
			const struct arguments *args, struct pmemu_error *err)
{
	struct pmemu_target_info request = {
		.tuning.device.read_latency_ns = TRIAL_LATENCY_NS,
		.tuning.device.kernel_time = args->device.kernel_time,
	};
	struct pmemu_trial trial;

	if (pmemu_trial_before_start(calibrator,
				     pmemu_node_of_cpu(sched_getcpu()),
				     &request, &trial, err) &&
	    err->code == ENODEV)
		return -1;
	calibrator->broken_signals = trial.broken_signals;
	/* A fit would take the prefetches that the count lacks for a shallow stream. */
	if (trial.prefetch_gain_pct)
		calibrator->broken_signals |= PMEMU_SIGNAL(READ_LINES);
	return 0;
}

static int calibrate(const struct pmemu_host *host,
		     const struct arguments *args, struct pmemu_error *err)
{
	struct pmemu_calibrator calibrator = make_calibrator(host);
	bool fits = *option_fit.own_flag;
	struct pmemu_profile profile;
	struct fit_attempt attempt;
	bool stored;

	if (check_can_start(host, err) ||
	    (fits && pmemu_fit_check_nodes(err)) ||
	    try_counters(&calibrator, args, err) ||
	    pmemu_calibration_renew(&calibrator, &profile, &stored, err))
		return -1;
	if (fits &&
	    (attempt_fit(&calibrator, &profile, &attempt, err) ||
	     (stored && pmemu_store_save(calibrator.directory, &profile, err))))
		return -1;
	if (args->json) {
		if (print_json(stdout,
			       result_json(&profile, fits ? &attempt : NULL,
					   stored),
			       err))
			return -1;
	} else {
		pmemu_report_host(stdout, host);
		print_profile(&profile);
		if (fits)
			print_fit_attempt(&attempt);
		else if (profile.fit.constants.late_gain_pct)
			print_fit(&profile.fit);
		if (stored)
			pmemu_print_line(stdout,
					 "Stored in %s/" PMEMU_STORE_FILE,
					 calibrator.directory);
	}
	return stored ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct cli_option *const options[] = { &option_fit, &option_json,
						    NULL };

const struct command calibrate_command = {
	.name = "calibrate",
	.summary = "Measure this machine's DRAM again, and store the result",
	.usage = "[--fit] [--json]",
	.details =
		"It takes at most 10 s, and a fit some more. The result goes to /var/lib/pmemu,\n"
		"or to $PMEMU_STATE_DIR; the status is 1 if it could not. Running targets keep\n"
		"the figures that they started with.\n",
	.options = options,
	.starts_targets = true,
	.run = calibrate,
};
