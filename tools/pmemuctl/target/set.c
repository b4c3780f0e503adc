// SPDX-License-Identifier: GPL-2.0
#include <sched.h>

#include "tools/lib/device/device.h"
#include "tools/lib/sys/process.h"
#include "tools/pmemuctl/cli/command.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/target/target.h"

static int check_set(const struct arguments *args, struct pmemu_error *err)
{
	const struct pmemu_overrides *overrides = &args->overrides;

	if (require_one_selector(args, SELECTORS, err))
		return -1;
	if (check_kernel_time(args, err))
		return -1;
	if (device_edit(args).given || overrides->dram_latency_ps ||
	    overrides->stall_per_miss_ps || overrides->parallelism_pct)
		return 0;
	return require_device(args, err);
}

/* Other memory is to be slowed, so the target's figures no longer hold. */
static int recalibrate(const struct pmemu_host *host,
		       const struct arguments *args,
		       struct pmemu_target_info *target, int *cpu_node,
		       struct pmemu_error *err)
{
	struct pmemu_process process = { .cpu = sched_getcpu() };
	struct arguments kept = *args;
	struct pmemu_trial yet_to_come;

	if (target->selector.pid &&
	    pmemu_process_inspect(target->selector.pid, &process, err))
		process.cpu = sched_getcpu();
	if (!kept.overrides.parallelism_pct)
		kept.overrides.parallelism_pct =
			target->tuning.calibration.parallelism_pct;
	*cpu_node = pmemu_node_of_cpu(process.cpu);
	yet_to_come = (struct pmemu_trial){ .cpu_node = *cpu_node };
	return calibrate_request(host, &kept, &yet_to_come, target, err);
}

/* Sets *cpu_node if it calibrates anew. */
static int edit_tuning(const struct pmemu_host *host,
		       const struct arguments *args,
		       struct pmemu_target_info *target, int *cpu_node,
		       struct pmemu_error *err)
{
	const struct pmemu_device_edit edit = device_edit(args);
	struct pmemu_tuning *tuning = &target->tuning;
	const struct pmemu_device before = tuning->device;
	struct pmemu_device *device = &tuning->device;

	pmemu_device_apply(device, &edit);
	pmemu_device_decide_kernel_time(device, false);
	tuning->best_effort = args->best_effort;
	if (complete_tiers(host, tuning, err))
		return -1;
	if (!pmemu_device_same_memory(device, &before))
		return recalibrate(host, args, target, cpu_node, err);
	if (pmemu_calibration_override(&args->overrides, tuning, err))
		return -1;
	return pmemu_device_check(device, tuning->calibration.dram_latency_ps,
				  err);
}

static int set(const struct pmemu_host *host, const struct arguments *args,
	       struct pmemu_error *err)
{
	const struct pmemu_calibrator calibrator = make_calibrator(host);
	struct pmemu_target_info target, edited;
	int cpu_node = PMEMU_ANY_NODE;

	if (pmemu_host_check_permission(host, err) ||
	    find_target(host, args, &target, err))
		return -1;
	edited = target;
	if (edit_tuning(host, args, &edited, &cpu_node, err))
		return -1;
	if (pmemu_trial_set(&calibrator, cpu_node, &edited.tuning, &target,
			    err))
		return blame(&target.selector, err);
	return print_target(stdout, host, &target, args->json, err);
}

static const struct cli_option *const options[] = {
	SELECTOR_OPTIONS,
	DEVICE_OPTIONS,
	&option_json,
	NULL,
};

const struct command set_command = {
	.name = "set",
	.summary = "Change the device of a running target",
	.usage =
		"DEVICE-OPTION... (--pid N | --id N | --cgroup PATH | --unit NAME)",
	.details =
		"What is not given stays as it is, and the totals carry on. The value 'none'\n"
		"clears a setting. --device replaces every latency, bandwidth and curve.\n",
	.options = options,
	.check = check_set,
	.run = set,
};
