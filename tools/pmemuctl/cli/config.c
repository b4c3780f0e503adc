// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/cli/config.h"

#include <string.h>

#include "tools/lib/host/slow_memory.h"
#include "tools/pmemuctl/cli/output.h"

struct pmemu_config *get_config(struct pmemu_error *err)
{
	static struct pmemu_config config;

	if (!config.file.path &&
	    pmemu_config_load_default(complain, &config, err))
		return NULL;
	return &config;
}

static int take_device(struct arguments *args, struct pmemu_error *err)
{
	const struct pmemu_device_edit edit = device_edit(args);
	struct pmemu_config *config = get_config(err);
	const struct pmemu_named_device *named =
		config ? pmemu_config_device(config, args->device_name, err) :
			 NULL;

	if (!named)
		return pmemu_error_prefix(err, "--device: ");
	args->device = named->device;
	pmemu_device_apply(&args->device, &edit);
	/* A figure that the device lacks is one that it does not have. */
	args->given |= PMEMU_FIGURES | BIT(PMEMU_DEVICE_A_CURVES);
	args->best_effort |= named->best_effort;
	return require_device(args, err);
}

int complete_device(struct arguments *args, struct pmemu_error *err)
{
	if (args->device_name && take_device(args, err))
		return -1;
	return pmemu_slow_memory_locate(&args->device, err);
}

int complete_overrides(const struct pmemu_device *device,
		       struct pmemu_overrides *given, struct pmemu_error *err)
{
	bool mixed = given->dram_latency_ps || given->stall_per_miss_ps;
	const struct pmemu_config *config = get_config(err);
	struct pmemu_overrides file;

	if (!config)
		return -1;
	file = pmemu_config_overrides(config, device);
	if (!given->dram_latency_ps && file.dram_latency_ps) {
		given->dram_latency_ps = file.dram_latency_ps;
		given->source = file.source;
	}
	if (!given->stall_per_miss_ps && file.stall_per_miss_ps) {
		given->stall_per_miss_ps = file.stall_per_miss_ps;
		given->source = file.source;
	}
	if (mixed && given->source)
		given->source = "an option and pmemu.conf";
	if (!given->parallelism_pct)
		given->parallelism_pct = file.parallelism_pct;
	return 0;
}

static bool reads_event_files(const struct command *command)
{
	for (size_t i = 0; command->options && command->options[i]; i++)
		if (!strcmp(command->options[i]->name, "events-dir"))
			return true;
	return false;
}

int complete_from_config(const struct command *command, struct arguments *args,
			 struct pmemu_error *err)
{
	if (!args->events_dir && reads_event_files(command)) {
		const struct pmemu_config *config = get_config(err);

		if (!config)
			return -1;
		if (*config->events_dir)
			args->events_dir = config->events_dir;
	}
	if (complete_device(args, err))
		return -1;
	return command->starts_targets && !get_config(err) ? -1 : 0;
}

int configure_machine(struct pmemu_host *host, struct pmemu_error *err)
{
	const struct pmemu_config *config = get_config(err);

	return config ? pmemu_host_configure(host, config, err) : -1;
}
