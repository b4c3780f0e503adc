// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-daemon.h>

#include "tools/lib/calibration/store.h"
#include "tools/pmemuctl/cli/command.h"
#include "tools/pmemuctl/cli/output.h"

/* 0 if pmemud would have to measure it. */
static u32 stored_dram_latency_ps(void)
{
	const struct pmemu_node_pair *pair;
	struct pmemu_identity identity;
	struct pmemu_profile profile;
	struct pmemu_error err;

	pmemu_identity_read(&identity);
	if (pmemu_store_load_current(pmemu_store_directory(),
				     &identity.hardware, &profile, &err))
		return 0;
	pair = pmemu_profile_local_pair(&profile, pmemu_config_cpu_node());
	return pair ? pair->dram_latency_ps : 0;
}

static bool names_a_unit(const struct pmemu_config *config)
{
	for (size_t i = 0; i < config->nr_rules; i++)
		if (*config->rules[i].unit)
			return true;
	return false;
}

static int check_against_machine(struct pmemu_config *config,
				 struct pmemu_error *err)
{
	u32 dram_ps = config->overrides.dram_latency_ps ?:
			      stored_dram_latency_ps();
	bool has_systemd = sd_booted() > 0;

	/* Faults add up, so the second verdict covers both. */
	pmemu_config_resolve(config, has_systemd, err);
	if (pmemu_config_check_latencies(config, dram_ps, err))
		return -1;
	if (!has_systemd && names_a_unit(config))
		complain(
			"note: systemd is not running, so the units were not looked up");
	if (!dram_ps && config->nr_devices)
		complain(
			"note: no calibration is stored, so the latencies were not compared with DRAM's");
	return 0;
}

static int check_file(const struct arguments *args, struct pmemu_error *err)
{
	struct pmemu_config config;
	int status;

	if (pmemu_config_load(args->operands[1] ?: pmemu_config_path(),
			      complain, &config, err))
		return -1;
	status = check_against_machine(&config, err);
	if (!status)
		pmemu_config_print(stdout, &config);
	pmemu_config_free(&config);
	return status;
}

static int check_operands(const struct arguments *args, struct pmemu_error *err)
{
	if (!args->operands[0] || strcmp(args->operands[0], "check"))
		return pmemu_fail(err, EINVAL,
				  "config must be followed by 'check'");
	if (args->operands[1] && args->operands[2])
		return pmemu_fail(err, EINVAL, "give one FILE at most");
	return 0;
}

static const struct cli_option *const options[] = { NULL };

const struct command config_command = {
	.name = "config",
	.summary = "Check the config file, and print what it sets",
	.usage = "check [FILE]",
	.details =
		"It needs neither the module nor root. FILE is by default $PMEMU_CONFIG, or\n" PMEMU_CONFIG_DEFAULT_PATH
		". The status is 1 if the file has errors.\n",
	.options = options,
	.operands = OPERANDS_ANYWHERE,
	.check = check_operands,
	.run_offline = check_file,
};
