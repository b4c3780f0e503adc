// SPDX-License-Identifier: GPL-2.0
/* What a sweep settles, and may refuse, before its first run. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/device/device.h"
#include "tools/lib/quartz/quartz.h"
#include "tools/pmemuctl/target/flushes.h"
#include "tools/pmemuctl/target/pmdk.h"
#include "tools/pmemuctl/target/settle.h"
#include "tools/pmemuctl/sweep/intruder.h"
#include "tools/pmemuctl/target/target.h"

static int check_unslowed(const struct pmemu_host *host,
			  struct pmemu_error *err)
{
	struct pmemu_target_info self;

	if (pmemu_client_get_self(host->client, &self, err))
		return err->code == ENOENT ? 0 : -1;
	return pmemu_fail(
		err, EEXIST,
		"this command runs under target %u, so no run would be native; run it from outside, or stop that target",
		self.selector.id);
}

int sweep_choose_subject(struct sweep *sweep, int *cpu, struct pmemu_error *err)
{
	u32 other;

	*cpu = sched_getcpu();
	if (!sweep->host)
		return resolve_selector(sweep->args, &sweep->request.selector,
					err);
	if (check_unslowed(sweep->host, err))
		return -1;
	if (!sweep->args->nr_selectors)
		return leave_slow_node(&sweep->memories[1].device, err);
	if (choose_subject(sweep->host, sweep->args, &sweep->request.selector,
			   cpu, err))
		return -1;
	other = sweep_find_overlap(sweep, 0);
	if (!other)
		return 0;
	return pmemu_fail(
		err, EEXIST,
		"target %u slows the server already, or a part of it, so no run would be native; stop that target first",
		other);
}

static bool is_first_of_kind(const struct sweep *sweep, size_t memory)
{
	for (size_t i = 0; i < memory; i++)
		if (pmemu_trial_serves_both(&sweep->memories[i].device,
					    &sweep->memories[memory].device))
			return false;
	return !sweep_is_native(&sweep->memories[memory]);
}

/* The first point has had its trial. Most sweeps need no other. */
static int try_other_points(struct sweep *sweep, size_t first,
			    struct pmemu_error *err)
{
	struct pmemu_tuning *tuning = &sweep->request.tuning;
	struct pmemu_trial trial;

	for (size_t i = first + 1; i < sweep->nr_memories; i++) {
		struct pmemu_target_info request = sweep->request;

		if (!is_first_of_kind(sweep, i))
			continue;
		request.tuning.device = sweep->memories[i].device;
		request.tuning.best_effort = sweep->memories[i].best_effort;
		if (try_request(sweep->host, sweep->args, sweep->trial.cpu_node,
				&request, &trial, err))
			return -1;
		tuning->broken_signals = request.tuning.broken_signals;
		tuning->prefetch_gain_pct = request.tuning.prefetch_gain_pct;
		/* The placement must do for the point that tells least apart. */
		sweep->trial.signals &= trial.signals;
	}
	return 0;
}

static u32 least_latency_ns(const struct sweep *sweep)
{
	u32 least = 0;

	for (size_t i = 0; i < sweep->nr_memories; i++) {
		u32 latency_ns = miss_latency_ns(&sweep->memories[i].device);

		if (latency_ns && (!least || latency_ns < least))
			least = latency_ns;
	}
	return least;
}

static int make_output_folder(const char *path, struct pmemu_error *err)
{
	if (!path || ((!mkdir(path, 0777) || errno == EEXIST) &&
		      !access(path, W_OK | X_OK)))
		return 0;
	return pmemu_fail_errno(err, "--keep-output: cannot write in '%s'",
				path);
}

int sweep_prepare_points(struct sweep *sweep, int cpu, const json_t *resumed,
			 struct pmemu_error *err)
{
	const struct pmemu_tuning *tuning = &sweep->request.tuning;
	struct arguments args = *sweep->args;
	size_t first = 1, last = sweep->nr_memories - 1;

	while (sweep_is_native(&sweep->memories[first]))
		first++;
	while (sweep_is_native(&sweep->memories[last]))
		last--;
	args.device = sweep->memories[first].device;
	args.best_effort = sweep->memories[first].best_effort;
	/* --resume may have found one. */
	args.model = args.model ?: sweep->request.model;
	if (prepare_request(sweep->host, &args, cpu, &sweep->request,
			    &sweep->trial, err) ||
	    try_other_points(sweep, first, err))
		return -1;
	if (!args.nr_selectors &&
	    place_command(sweep->host, &args, least_latency_ns(sweep),
			  &sweep->request, &sweep->trial, &sweep->placement,
			  err))
		return -1;
	for (size_t i = first; i <= last; i++)
		if (pmemu_device_check(&sweep->memories[i].device,
				       tuning->calibration.dram_latency_ps,
				       err) ||
		    flushes_prepare(&sweep->memories[i].device, err))
			return -1;
	if (pmdk_prepare(&sweep->memories[last].device, err) ||
	    settle_prepare(&args, err))
		return -1;
	if (setenv(PMEMU_SWEEP_VARIABLE, "1", 1))
		return pmemu_fail(err, ENOMEM, "out of memory");
	sweep_catch_signals();
	/* The module's refusal should not wait for the native run. */
	for (size_t i = first; i <= last; i++)
		if ((i == last || is_first_of_kind(sweep, i)) &&
		    (sweep_rehearse(sweep, i, err) ||
		     sweep_check_method(sweep, i, resumed, err)))
			return -1;
	return make_output_folder(sweep->options->keep_output, err);
}
