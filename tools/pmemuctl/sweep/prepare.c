// SPDX-License-Identifier: GPL-2.0
/* What a sweep settles, and may refuse, before its first run. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/device/device.h"
#include "tools/lib/quartz/quartz.h"
#include "tools/pmemuctl/cli/gnuplot.h"
#include "tools/pmemuctl/target/flushes.h"
#include "tools/pmemuctl/target/pmdk.h"
#include "tools/pmemuctl/target/settle.h"
#include "tools/pmemuctl/sweep/sweep.h"
#include "tools/pmemuctl/target/target.h"

/* As in "--csv ./benchmark -- argument". */
static bool is_program(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) &&
	       (status.st_mode & S_IXUSR) && !strchr(basename(path), '.');
}

int sweep_open_files(struct sweep *sweep, struct pmemu_error *err)
{
	const struct sweep_options *options = sweep->options;
	const struct sweep_output outputs[] = { options->csv,
						options->json,
						{ options->plot != NULL,
						  options->plot } };
	struct sweep_file *const files[] = { &sweep->csv, &sweep->json,
					     &sweep->plot };

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		const char *path = outputs[i].path;
		int status;

		if (path && is_program(path))
			return pmemu_fail(
				err, EEXIST,
				"'%s' is a program, and the results would replace it; put the command after --",
				path);
		status = outputs[i].wanted ?
				 sweep_file_open(files[i], path, err) :
				 0;
		/* The sweep that has the file may be this one. */
		for (size_t j = 0; j < i; j++)
			if (sweep_file_is_same(files[i], files[j]))
				return pmemu_fail(
					err, EINVAL,
					"'%s' is named for two outputs; give each its own file",
					path ?: "-");
		if (status)
			return -1;
	}
	return options->plot ? gnuplot_check(options->plot, err) : 0;
}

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
	if (check_unslowed(sweep->host, err))
		return -1;
	if (!sweep->args->nr_selectors)
		return leave_slow_node(&sweep->args->device, err);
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

static bool is_first_of_kind(const struct sweep *sweep, size_t point)
{
	for (size_t i = 0; i < point; i++)
		if (pmemu_trial_serves_both(&sweep->points[i].device,
					    &sweep->points[point].device))
			return false;
	return !sweep_is_native(&sweep->points[point]);
}

/* The first point has had its trial. Most sweeps need no other. */
static int try_other_points(struct sweep *sweep, size_t first,
			    struct pmemu_error *err)
{
	struct pmemu_tuning *tuning = &sweep->request.tuning;
	struct pmemu_trial trial;

	for (size_t i = first + 1; i < sweep->nr_points; i++) {
		struct pmemu_target_info request = sweep->request;

		if (!is_first_of_kind(sweep, i))
			continue;
		request.tuning.device = sweep->points[i].device;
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

	for (size_t i = 0; i < sweep->nr_points; i++) {
		u32 latency_ns = miss_latency_ns(&sweep->points[i].device);

		if (latency_ns && (!least || latency_ns < least))
			least = latency_ns;
	}
	return least;
}

int sweep_prepare_points(struct sweep *sweep, int cpu, const json_t *resumed,
			 struct pmemu_error *err)
{
	const struct pmemu_tuning *tuning = &sweep->request.tuning;
	struct arguments args = *sweep->args;
	size_t first = 1, last = sweep->nr_points - 1;

	while (sweep_is_native(&sweep->points[first]))
		first++;
	while (sweep_is_native(&sweep->points[last]))
		last--;
	args.device = sweep->points[first].device;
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
		if (pmemu_device_check(&sweep->points[i].device,
				       tuning->calibration.dram_latency_ps,
				       err) ||
		    flushes_prepare(&sweep->points[i].device, err))
			return -1;
	if (pmdk_prepare(&sweep->points[last].device, err) ||
	    settle_prepare(&args, err))
		return -1;
	if (setenv(PMEMU_SWEEP_VARIABLE, "1", 1))
		return pmemu_fail(err, ENOMEM, "out of memory");
	sweep_catch_signals();
	/* The module's refusal should not wait for the native run. */
	if (sweep_rehearse(sweep, first, err) ||
	    sweep_check_method(sweep, first, resumed, err) ||
	    sweep_rehearse(sweep, last, err))
		return -1;
	return sweep_check_method(sweep, last, resumed, err);
}
