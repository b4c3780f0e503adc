// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/target/quartz.h"

#include <string.h>

#include "tools/lib/host/slow_memory.h"
#include "tools/lib/quartz/quartz.h"
#include "tools/lib/base/tsc.h"
#include "tools/pmemuctl/cli/output.h"

static const char *path;
static struct pmemu_quartz quartz;
static struct pmemu_quartz_times times;

const struct cli_option option_quartz_config = {
	.name = "quartz-config",
	.value = "FILE",
	.help = "take the settings from Quartz's nvmemul.ini",
	.own_text = &path,
};

bool quartz_is_wanted(void)
{
	return path;
}

int quartz_prepare(struct arguments *args, struct pmemu_target_info *request,
		   struct pmemu_error *err)
{
	const struct pmemu_device_edit edit = device_edit(args);

	if (!path)
		return 0;
	if (args->device_name)
		return pmemu_fail(
			err, EINVAL,
			"--device and --quartz-config each describe the whole device; give one of them");
	times.loaded_ns = pmemu_monotonic_ns();
	if (pmemu_quartz_load(path, complain, &quartz, err))
		return -1;
	args->device = quartz.device;
	pmemu_device_apply(&args->device, &edit);
	args->no_inject |= quartz.no_inject;
	request->tuning.epoch_max_ns = quartz.epoch_max_ns;
	strcpy(request->label, PMEMU_QUARTZ_RUN_LABEL);
	if (pmemu_quartz_place(&quartz, err) ||
	    pmemu_quartz_check_output(&quartz, err) ||
	    pmemu_slow_memory_locate(&args->device, err))
		return pmemu_error_prefix(err, "%s: ", path);
	return 0;
}

void quartz_announce(const struct pmemu_target_info *target)
{
	if (!path)
		return;
	pmemu_quartz_announce(&quartz, &target->tuning.device, complain);
	times.started_ns = pmemu_monotonic_ns();
}

bool quartz_conclude(const struct pmemu_host *host,
		     const struct pmemu_target_info *target)
{
	struct pmemu_error err;

	if (!path || !pmemu_quartz_conclude(&quartz, host->client, target,
					    &times, complain, &err))
		return true;
	complain("%s", err.message);
	return false;
}
