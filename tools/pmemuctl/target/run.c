// SPDX-License-Identifier: GPL-2.0
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/base/json.h"
#include "tools/pmemuctl/cli/child.h"
#include "tools/pmemuctl/cli/command.h"
#include "tools/pmemuctl/cli/outlet.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/target/flushes.h"
#include "tools/pmemuctl/target/place.h"
#include "tools/pmemuctl/target/pmdk.h"
#include "tools/pmemuctl/target/profile.h"
#include "tools/pmemuctl/target/quartz.h"
#include "tools/pmemuctl/target/settle.h"
#include "tools/pmemuctl/target/target.h"
#include "tools/pmemuctl/target/timeline.h"

static int check_run(const struct arguments *args, struct pmemu_error *err)
{
	if (!quartz_is_wanted() && require_device(args, err))
		return -1;
	return timeline_check(args, err) ?: require_command(args, err);
}

static int print_report(FILE *out, const struct pmemu_host *host,
			const struct pmemu_target_info *target,
			const struct placement *placement, bool as_json,
			struct pmemu_error *err)
{
	json_t *json, *profile = profile_fetch(host->client, target, err);

	/* The reason for which it is degraded may have taken the profile too. */
	if (!profile && !*target->degraded)
		return -1;
	if (!as_json) {
		print_target(out, host, target, false, err);
		print_placement(out, placement);
		profile_print(out, profile);
		json_decref(profile);
		return 0;
	}
	json = pmemu_report_json(host, target, NULL);
	pmemu_json_put(&json, "placement", pmemu_json_text(placement->text));
	pmemu_json_put(&json, "profile", profile ?: json_null());
	return print_json(out, json, err);
}

/* The module keeps the totals until they are delivered. */
static bool deliver(const struct pmemu_host *host, const struct arguments *args,
		    struct outlet *outlet,
		    const struct pmemu_target_info *target,
		    const struct placement *placement)
{
	struct pmemu_error err;
	FILE *draft = outlet_draft(outlet, &err);

	if (draft &&
	    !print_report(draft, host, target, placement, args->json, &err) &&
	    !outlet_send(outlet, &err)) {
		clear_target(host->client, target);
		return true;
	}
	complain(
		"the report was not delivered: %s; 'pmemuctl stop --id %u' collects it",
		err.message, target->selector.id);
	return false;
}

/* Returns whether the run can be relied on. */
static bool conclude(const struct pmemu_host *host,
		     const struct arguments *args, struct outlet *outlet,
		     const struct pmemu_target_info *target,
		     const struct placement *placement)
{
	bool written = deliver(host, args, outlet, target, placement);

	written &= quartz_conclude(host, target);
	pmdk_conclude(target);
	if (target->state == PMEMU_TARGET_RUNNING)
		complain(
			"the command left descendants behind, which stay slowed until 'pmemuctl stop --id %u'",
			target->selector.id);
	if (*target->degraded)
		complain("warning: this run is degraded: %s", target->degraded);
	return written && !*target->degraded;
}

static int run_into(struct outlet *outlet, struct timeline *timeline,
		    const struct pmemu_host *host,
		    const struct arguments *given, struct pmemu_error *err)
{
	struct arguments completed = *given, *args = &completed;
	struct pmemu_target_info request = { .hold = true,
					     .profile = profile_is_wanted() },
				 target;
	struct placement placement;
	struct pmemu_trial trial;
	int exec_error, status;
	struct child child;
	bool is_sound;

	if (quartz_prepare(args, &request, err) || check_can_start(host, err) ||
	    pmdk_prepare(&args->device, err) || settle_prepare(args, err))
		return -1;
	/* Quartz's file must give a write latency, and that is for pflush() alone. */
	if (!quartz_is_wanted() && flushes_prepare(&args->device, err))
		return -1;
	if (leave_slow_node(&args->device, err) ||
	    prepare_request(host, args, sched_getcpu(), &request, &trial,
			    err) ||
	    place_command(host, args, miss_latency_ns(&args->device), &request,
			  &trial, &placement, err) ||
	    child_fork(&child, args->operands, NULL, err))
		return -1;

	request.selector.pid = child.pid;
	if (start_request(host, args, &trial, &request, &target, err)) {
		child_abandon(&child);
		return -1;
	}
	quartz_announce(&target);
	timeline_begin(timeline);
	exec_error = child_release(&child);
	status = exec_error ? child_wait(&child) :
			      timeline_follow(timeline, &child, host->client,
					      &target);
	read_target(host->client, &target);
	target.was_suspended = child_was_suspended();

	if (exec_error) {
		clear_target(host->client, &target);
		complain("cannot run '%s': %s", *args->operands,
			 strerror(exec_error));
		return status;
	}
	flushes_list_command(args->operands);
	if (flushes_check(&target, err))
		degrade(&target, err->message);
	is_sound = timeline_end(timeline, &target);
	is_sound &= conclude(host, args, outlet, &target, &placement);
	return is_sound || status ? status : EXIT_WRAPPER_FAILED;
}

static int run(const struct pmemu_host *host, const struct arguments *args,
	       struct pmemu_error *err)
{
	struct timeline timeline;
	struct outlet outlet;
	int status;

	if (outlet_open(&outlet, args->output, STDERR_FILENO, err))
		return -1;
	status = timeline_open(&timeline, err) ?:
			 run_into(&outlet, &timeline, host, args, err);
	timeline_close(&timeline);
	outlet_close(&outlet);
	return status;
}

static const struct cli_option *const options[] = {
	DEVICE_OPTIONS,
	&option_model,
	&option_no_inject,
	&option_paused,
	&option_output,
	&option_json,
	&option_quartz_config,
	&option_pmdk,
	&option_no_settle,
	&option_profile,
	&option_timeline,
	&option_timeline_interval,
	NULL,
};

const struct command run_command = {
	.name = "run",
	.summary = "Run a command on slower memory, from its first instruction",
	.usage = "DEVICE-OPTION... [OPTION...] -- COMMAND [ARGUMENT...]",
	.details =
		"The status is the command's, and a signal that killed it kills pmemuctl after\n"
		"the report. It is 126 if the command cannot be run, 127 if it is not found, 125\n"
		"if pmemuctl failed, and 125 in place of 0 if the run was degraded. The command\n"
		"never starts unslowed.\n",
	.options = options,
	.operands = OPERANDS_LAST,
	.failure_status = EXIT_WRAPPER_FAILED,
	.starts_targets = true,
	.check = check_run,
	.run = run,
};
