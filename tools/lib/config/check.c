// SPDX-License-Identifier: GPL-2.0
/* Whether a file's settings fit one another, and this machine. */
#include <grp.h>
#include <string.h>

#include "tools/lib/config/keys.h"
#include "tools/lib/device/device.h"
#include "tools/lib/base/units.h"

static bool is_same(const char *name, const char *other)
{
	return *name && !strcmp(name, other);
}

void pmemu_config_check_unique(struct pmemu_config *config,
			       const struct pmemu_rule *rule)
{
	for (const struct pmemu_rule *r = config->rules; r < rule; r++) {
		if (!is_same(rule->unit, r->unit) &&
		    !is_same(rule->cgroup, r->cgroup))
			continue;
		pmemu_config_fault(
			&config->file, rule->line,
			"%s already has the rule on line %u; keep one of the two",
			*rule->cgroup ? rule->cgroup : rule->unit, r->line);
		return;
	}
}

void pmemu_config_check_tiers(struct pmemu_config *config)
{
	for (size_t i = 0; i < config->nr_devices; i++) {
		const struct pmemu_named_device *named = &config->devices[i];
		const char *second = named->device.second_tier;
		struct pmemu_error err;

		if (*second && !pmemu_config_device(config, second, &err))
			pmemu_config_fault(&config->file, named->line,
					   "second_tier: %s", err.message);
	}
}

static void resolve_group(struct pmemu_config *config)
{
	const struct group *group;
	struct pmemu_error err;
	u64 gid;

	/* A number needs no directory service, which is not up early in boot. */
	if (!pmemu_parse_count(config->group, 0, PMEMU_NO_GROUP - 1, &gid,
			       &err)) {
		config->settings.group = (u32)gid;
		return;
	}
	group = getgrnam(config->group);
	if (group)
		config->settings.group = group->gr_gid;
	else
		pmemu_config_fault(
			&config->file, config->group_line,
			"group: there is no group '%s'; create it with 'groupadd --system', or name one that 'getent group' shows",
			config->group);
}

int pmemu_config_resolve(struct pmemu_config *config, bool with_units,
			 struct pmemu_error *err)
{
	if (*config->group)
		resolve_group(config);
	for (size_t i = 0; with_units && i < config->nr_rules; i++) {
		struct pmemu_rule *rule = &config->rules[i];

		if (*rule->unit &&
		    pmemu_unit_cgroup(rule->unit, rule->cgroup, err))
			pmemu_config_fault(&config->file, rule->line,
					   "unit: %s", err->message);
		else
			pmemu_config_check_unique(config, rule);
	}
	return pmemu_config_verdict(&config->file, err);
}

static void check_overrides(struct pmemu_config *config,
			    const struct pmemu_overrides *overrides,
			    u32 dram_latency_ps)
{
	struct pmemu_tuning tuning = {
		.calibration.dram_latency_ps = dram_latency_ps,
	};
	struct pmemu_error err;

	if (dram_latency_ps &&
	    pmemu_calibration_override(overrides, &tuning, &err))
		pmemu_config_fault(&config->file, config->calibration_line,
				   "calibration: %s", err.message);
}

/* A slow node is no faster than DRAM, so that bound holds until it is measured. */
static void check_device(struct pmemu_config *config,
			 struct pmemu_device device, unsigned int line,
			 u32 dram_latency_ps)
{
	struct pmemu_error err;

	if (device.has_slow_node && config->remote_overrides.dram_latency_ps)
		dram_latency_ps = config->remote_overrides.dram_latency_ps;
	else if (!device.has_slow_bp)
		device.has_slow_node = false;
	if (pmemu_device_check(&device, dram_latency_ps, &err))
		pmemu_config_fault(&config->file, line, "device '%s': %s",
				   device.name, err.message);
}

int pmemu_config_check_latencies(struct pmemu_config *config,
				 u32 dram_latency_ps, struct pmemu_error *err)
{
	const struct pmemu_config *presets = config->presets;

	check_overrides(config, &config->overrides, dram_latency_ps);
	check_overrides(config, &config->remote_overrides,
			config->remote_overrides.dram_latency_ps);
	for (size_t i = 0; i < config->nr_devices; i++)
		check_device(config, config->devices[i].device,
			     config->devices[i].line, dram_latency_ps);
	for (size_t i = 0; presets && i < config->nr_rules; i++)
		for (size_t j = 0; j < presets->nr_devices; j++)
			if (config->rules[i].device == &presets->devices[j])
				check_device(config, presets->devices[j].device,
					     config->rules[i].line,
					     dram_latency_ps);
	return pmemu_config_verdict(&config->file, err);
}

u32 pmemu_config_cpu_node(void)
{
	return pmemu_node_of_cpu(0);
}

int pmemu_host_configure(struct pmemu_host *host,
			 const struct pmemu_config *config,
			 struct pmemu_error *err)
{
	if (config->is_empty || !host->machine.caller_is_admin ||
	    pmemu_daemon_is_running())
		return 0;
	/* What holds for others is the service's to set, not a command's side effect. */
	if (pmemu_client_borrow_machine(host->client, &config->settings, err))
		return pmemu_error_prefix(
			err, "cannot apply %s: ", config->file.path);
	return pmemu_client_get_machine(host->client, &host->machine, err);
}
