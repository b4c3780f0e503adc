// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/target/target.h"

#include <sched.h>
#include <unistd.h>

#include "tools/lib/sys/cgroup.h"
#include "tools/lib/device/device.h"
#include "tools/lib/report/findings.h"
#include "tools/lib/host/placement.h"
#include "tools/lib/host/slow_memory.h"
#include "tools/lib/sys/process.h"
#include "tools/lib/sys/systemd.h"
#include "tools/pmemuctl/cli/config.h"
#include "tools/pmemuctl/cli/output.h"

int check_selector(const struct arguments *args, struct pmemu_error *err)
{
	return args->nr_selectors ? require_one_selector(args, SELECTORS, err) :
				    0;
}

int require_command(const struct arguments *args, struct pmemu_error *err)
{
	if (*args->operands)
		return 0;
	return pmemu_fail(err, EINVAL,
			  "there is no command to run; put it after --");
}

int resolve_selector(const struct arguments *args,
		     struct pmemu_selector *selector, struct pmemu_error *err)
{
	*selector = args->selector;
	return args->unit ?
		       pmemu_unit_cgroup(args->unit, selector->cgroup, err) :
		       0;
}

int blame(const struct pmemu_selector *selector, struct pmemu_error *err)
{
	return pmemu_error_prefix(err,
				  "%s: ", pmemu_selector_name(selector).text);
}

static int blame_start(const struct arguments *args,
		       const struct pmemu_target_info *request,
		       struct pmemu_error *err)
{
	if (args->nr_selectors)
		return blame(&request->selector, err);
	if (!*args->operands)
		return pmemu_error_prefix(err, "the command was not run: ");
	return pmemu_error_prefix(err, "'%s' was not run: ", *args->operands);
}

int find_target(const struct pmemu_host *host, const struct arguments *args,
		struct pmemu_target_info *target, struct pmemu_error *err)
{
	struct pmemu_selector selector;

	if (resolve_selector(args, &selector, err))
		return -1;
	if (pmemu_client_get_target(host->client, &selector, target, err))
		return blame(&selector, err);
	return 0;
}

int check_can_start(const struct pmemu_host *host, struct pmemu_error *err)
{
	if (pmemu_host_check_permission(host, err))
		return -1;
	return pmemu_host_check_hardware(host, err);
}

/* The module has the last word on all of these; we only spare a calibration. */
static int check_process(const struct pmemu_host *host, u32 pid, int *cpu,
			 struct pmemu_error *err)
{
	struct pmemu_process process;

	if (pmemu_process_inspect(pid, &process, err))
		return -1;
	if (!host->machine.caller_is_admin && process.uid != geteuid())
		return pmemu_fail(
			err, EPERM,
			"permission denied: the process is another user's; slow one of your own, or ask an administrator");
	*cpu = process.cpu;
	return 0;
}

static int check_cgroup(const struct pmemu_host *host,
			const struct arguments *args, struct pmemu_error *err)
{
	if (!host->machine.caller_is_admin)
		return pmemu_fail(
			err, EPERM,
			"permission denied: only root may slow a cgroup; use --pid or 'pmemuctl run'");
	/* A unit's cgroup comes and goes with the unit. */
	return args->unit ?
		       0 :
		       pmemu_cgroup_check_exists(args->selector.cgroup, err);
}

static int check_vacant(const struct pmemu_host *host,
			const struct pmemu_selector *selector,
			struct pmemu_error *err)
{
	struct pmemu_target_info present;

	if (pmemu_client_get_target(host->client, selector, &present, err))
		return err->code == ENOENT ? 0 : -1;
	/* An administrator's target goes before a user's. */
	if (present.state != PMEMU_TARGET_RUNNING ||
	    (host->machine.caller_is_admin && !present.by_admin))
		return 0;
	return pmemu_fail(
		err, EEXIST,
		"it already has a target; change that with 'pmemuctl set --id %u', or end it with 'pmemuctl stop --id %u'",
		present.selector.id, present.selector.id);
}

int choose_subject(const struct pmemu_host *host, const struct arguments *args,
		   struct pmemu_selector *selector, int *cpu,
		   struct pmemu_error *err)
{
	*cpu = sched_getcpu();
	if (resolve_selector(args, selector, err) ||
	    (!selector->pid && check_cgroup(host, args, err)))
		return -1;
	if ((selector->pid && check_process(host, selector->pid, cpu, err)) ||
	    check_vacant(host, selector, err))
		return blame(selector, err);
	return 0;
}

struct pmemu_calibrator make_calibrator(const struct pmemu_host *host)
{
	return pmemu_calibrator_of(host, complain);
}

int complete_tiers(const struct pmemu_host *host, struct pmemu_tuning *tuning,
		   struct pmemu_error *err)
{
	struct pmemu_device *device = &tuning->device;
	struct pmemu_config *config;

	if (!(pmemu_device_settings(device) & PMEMU_COSTS))
		return pmemu_fail(
			err, EINVAL,
			"that leaves the device with no latency and no bandwidth; keep one, or use 'pmemuctl pause' or 'pmemuctl stop'");
	if (device->kernel_time && !pmemu_host_allows_kernel_time(host))
		return pmemu_fail(
			err, EPERM,
			"permission denied: pmemu.conf forbids kernel time to members; give --no-kernel-time, or ask an administrator");
	config = get_config(err);
	if (!config || pmemu_slow_memory_locate(device, err) ||
	    pmemu_slow_memory_check(device, err))
		return -1;
	return pmemu_config_second_tier(config, tuning, err);
}

int try_request(const struct pmemu_host *host, const struct arguments *args,
		u32 cpu_node, struct pmemu_target_info *request,
		struct pmemu_trial *trial, struct pmemu_error *err)
{
	const struct pmemu_calibrator calibrator = make_calibrator(host);

	if (pmemu_trial_before_start(&calibrator, cpu_node, request, trial,
				     err))
		return blame_start(args, request, err);
	return 0;
}

int calibrate_request(const struct pmemu_host *host,
		      const struct arguments *args,
		      const struct pmemu_trial *trial,
		      struct pmemu_target_info *request,
		      struct pmemu_error *err)
{
	struct pmemu_calibrator calibrator = make_calibrator(host);
	struct pmemu_overrides overrides = args->overrides;
	struct pmemu_tuning *tuning = &request->tuning;

	calibrator.model = request->model;
	if (complete_overrides(&tuning->device, &overrides, err) ||
	    pmemu_trial_calibrate(&calibrator, trial, &overrides, tuning, err))
		return -1;
	if (pmemu_device_check(&tuning->second,
			       tuning->calibration.dram_latency_ps, err))
		return pmemu_error_prefix(err, "the second tier: ");
	return pmemu_device_check(&tuning->device,
				  tuning->calibration.dram_latency_ps, err);
}

int prepare_request(const struct pmemu_host *host, const struct arguments *args,
		    int cpu, struct pmemu_target_info *request,
		    struct pmemu_trial *trial, struct pmemu_error *err)
{
	struct pmemu_tuning *tuning = &request->tuning;

	request->model = args->model;
	request->no_inject = args->no_inject;
	request->paused = args->paused;
	tuning->device = args->device;
	tuning->best_effort = args->best_effort;
	if (complete_tiers(host, tuning, err) ||
	    try_request(host, args, pmemu_node_of_cpu(cpu), request, trial,
			err))
		return -1;
	return calibrate_request(host, args, trial, request, err);
}

int start_request(const struct pmemu_host *host, const struct arguments *args,
		  const struct pmemu_trial *trial,
		  struct pmemu_target_info *request,
		  struct pmemu_target_info *target, struct pmemu_error *err)
{
	const struct pmemu_calibrator calibrator = make_calibrator(host);

	if (pmemu_trial_start(&calibrator, trial, request, target, err))
		return blame_start(args, request, err);
	return 0;
}

int leave_slow_node(const struct pmemu_device *device, struct pmemu_error *err)
{
	if (!device->has_slow_node)
		return 0;
	return pmemu_slow_memory_check(device, err) ?:
		       pmemu_avoid_node(device->slow_node, err);
}

void degrade(struct pmemu_target_info *target, const char *reason)
{
	if (!*target->degraded)
		snprintf(target->degraded, sizeof(target->degraded), "%.*s",
			 (int)sizeof(target->degraded) - 1, reason);
}

static void degrade_if_flawed(struct pmemu_target_info *target)
{
	const char *flaw = pmemu_run_flaw(target);

	if (flaw)
		degrade(target, flaw);
}

void read_target(struct pmemu_client *client, struct pmemu_target_info *target)
{
	struct pmemu_error err;

	if (pmemu_client_get_target(client, &target->selector, target, &err)) {
		target->state = PMEMU_TARGET_STOPPED;
		if (err.code == PMEMU_ENOMODULE)
			degrade(target,
				"pmemu.ko was unloaded while the command ran, and the figures went with it");
		else if (err.code == ENOENT)
			degrade(target,
				"someone else stopped the target and took its figures");
		else
			degrade(target, err.message);
	} else if (target->state == PMEMU_TARGET_STOPPED) {
		degrade(target,
			"the target was stopped before the command ended, so the rest ran at full speed");
	} else {
		degrade_if_flawed(target);
	}
}

void clear_target(struct pmemu_client *client,
		  const struct pmemu_target_info *target)
{
	struct pmemu_target_info report;
	struct pmemu_error err;

	/* If this fails, someone else has cleared it; we have the figures. */
	if (target->state != PMEMU_TARGET_RUNNING)
		pmemu_client_stop(client, &target->selector, &report, &err);
}

void end_target(struct pmemu_client *client, struct pmemu_target_info *target)
{
	struct pmemu_error err;

	if (pmemu_client_stop(client, &target->selector, target, &err))
		degrade(target, err.message);
	else if (target->state == PMEMU_TARGET_STOPPED)
		clear_target(client, target);
	degrade_if_flawed(target);
}
