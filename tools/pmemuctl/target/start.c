// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/cli/command.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/target/flushes.h"
#include "tools/pmemuctl/target/target.h"

static int check_start(const struct arguments *args, struct pmemu_error *err)
{
	if (require_one_selector(args, "--pid, --cgroup and --unit", err))
		return -1;
	return require_device(args, err);
}

static int start(const struct pmemu_host *host, const struct arguments *args,
		 struct pmemu_error *err)
{
	struct pmemu_target_info request = {}, target;
	struct pmemu_selector *selector = &request.selector;
	struct pmemu_trial trial;
	int cpu;

	if (check_can_start(host, err) ||
	    choose_subject(host, args, selector, &cpu, err) ||
	    flushes_prepare(&args->device, err))
		return -1;
	if (prepare_request(host, args, cpu, &request, &trial, err) ||
	    start_request(host, args, &trial, &request, &target, err))
		return -1;
	flushes_list_threads(host->client, &target);
	if (flushes_check(&target, err))
		complain("warning: %s", err->message);
	return print_target(stdout, host, &target, args->json, err);
}

static const struct cli_option *const options[] = {
	&option_pid,	&option_cgroup, &option_unit,
	DEVICE_OPTIONS, &option_model,	&option_no_inject,
	&option_paused, &option_json,	NULL,
};

const struct command start_command = {
	.name = "start",
	.summary = "Slow a running process, a cgroup or a systemd unit",
	.usage = "DEVICE-OPTION... (--pid N | --cgroup PATH | --unit NAME)",
	.details =
		"The first use on a machine calibrates, which takes a few seconds.\n",
	.options = options,
	.starts_targets = true,
	.check = check_start,
	.run = start,
};
