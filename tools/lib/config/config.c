// SPDX-License-Identifier: GPL-2.0
/* The keys of pmemu.conf. A new one is a row here, and a line in print.c. */
#include "tools/lib/config/config.h"

#include <stdlib.h>
#include <string.h>

#include "tools/lib/config/keys.h"
#include "tools/lib/device/device.h"
#include "tools/lib/report/findings.h"
#include "tools/lib/base/text.h"
#include "tools/lib/base/units.h"

#define IN_CONFIG(member) offsetof(struct pmemu_config, member)

static int parse_name(const char *text, void *field, struct pmemu_error *err)
{
	if (pmemu_text_check_name(text, PMEMU_CONFIG_NAME_MAX, err))
		return -1;
	strcpy(field, text);
	return 0;
}

static int parse_directory(const char *text, void *field,
			   struct pmemu_error *err)
{
	if (pmemu_text_check_name(text, PATH_MAX - 1, err))
		return -1;
	if (*text != '/')
		return pmemu_fail(
			err, EINVAL,
			"'%s' does not start with /; give the whole path",
			text);
	strcpy(field, text);
	return 0;
}

static int parse_backend(const char *text, void *field, struct pmemu_error *err)
{
	const char *names[PMEMU_NR_BACKENDS];

	for (int id = 0; id < PMEMU_NR_BACKENDS; id++) {
		names[id] = pmemu_backend_name(id);
		if (!strcasecmp(text, names[id])) {
			*(enum pmemu_backend_id *)field = id;
			return 0;
		}
	}
	pmemu_fail(err, EINVAL, "there is no back end '%s'", text);
	return pmemu_config_offer(err, text, names, PMEMU_NR_BACKENDS);
}

static int parse_epoch(const char *text, void *field, struct pmemu_error *err)
{
	u64 ps;

	if (pmemu_parse_time(text, &ps, err))
		return -1;
	if (ps < (u64)PMEMU_EPOCH_FLOOR_NS * PS_PER_NS ||
	    ps > (u64)PMEMU_EPOCH_CEILING_NS * PS_PER_NS)
		return pmemu_fail(err, ERANGE,
				  "'%s' is out of range; give %s to %s", text,
				  pmemu_format_ns(PMEMU_EPOCH_FLOOR_NS).text,
				  pmemu_format_ns(PMEMU_EPOCH_CEILING_NS).text);
	*(u32 *)field = (ps + PS_PER_NS / 2) / PS_PER_NS;
	return 0;
}

static int parse_latency_ps(const char *text, void *field,
			    struct pmemu_error *err)
{
	return pmemu_parse_latency_ps(text, field, err);
}

static int parse_parallelism(const char *text, void *field,
			     struct pmemu_error *err)
{
	return pmemu_parse_parallelism(text, field, err);
}

static int parse_unit(const char *text, void *field, struct pmemu_error *err)
{
	return pmemu_unit_full_name(text, field, err);
}

static int parse_cgroup(const char *text, void *field, struct pmemu_error *err)
{
	if (pmemu_text_check_name(text, SIZE_MAX, err))
		return -1;
	if (*text != '/')
		return pmemu_fail(
			err, EINVAL,
			"'%s' does not start with /; give the path as /proc/PID/cgroup does, or use the key 'unit'",
			text);
	return pmemu_cgroup_parse(text, field, err);
}

static void read_epoch(struct pmemu_config *config,
		       const config_setting_t *block, void *field)
{
	static const struct pmemu_config_key keys[] = {
		STRING("min", "10us", parse_epoch,
		       offsetof(struct pmemu_settings_info, epoch_min_ns)),
		STRING("max", "1ms", parse_epoch,
		       offsetof(struct pmemu_settings_info, epoch_max_ns)),
		{},
	};
	struct pmemu_settings_info *settings = field;

	if (pmemu_config_read_block(config, block, "epoch", keys, settings) &&
	    settings->epoch_min_ns > settings->epoch_max_ns)
		pmemu_config_fault(
			&config->file, config_setting_source_line(block),
			"epoch: min, %s, is above max, %s; change one of them",
			pmemu_format_ns(settings->epoch_min_ns).text,
			pmemu_format_ns(settings->epoch_max_ns).text);
}

static void read_calibration(struct pmemu_config *config,
			     const config_setting_t *block, void *field)
{
	static const struct pmemu_config_key keys[] = {
		STRING("dram_latency", "90ns", parse_latency_ps,
		       IN_CONFIG(overrides.dram_latency_ps)),
		STRING("stall_per_miss", "60ns", parse_latency_ps,
		       IN_CONFIG(overrides.stall_per_miss_ps)),
		STRING("remote_latency", "140ns", parse_latency_ps,
		       IN_CONFIG(remote_overrides.dram_latency_ps)),
		STRING("remote_stall_per_miss", "110ns", parse_latency_ps,
		       IN_CONFIG(remote_overrides.stall_per_miss_ps)),
		NUMBER("parallelism", "1.5", parse_parallelism,
		       IN_CONFIG(overrides.parallelism_pct)),
		{},
	};

	config->calibration_line = config_setting_source_line(block);
	pmemu_config_read_block(config, block, "calibration", keys, field);
}

static void read_device_name(struct pmemu_config *config,
			     const config_setting_t *setting, void *field)
{
	const struct pmemu_named_device **device = field;
	struct pmemu_error err;

	*device = pmemu_config_device(config,
				      config_setting_get_string(setting), &err);
	if (!*device)
		pmemu_config_fault(&config->file,
				   config_setting_source_line(setting), "%s",
				   err.message);
}

static void read_rule(struct pmemu_config *config,
		      const config_setting_t *block, struct pmemu_rule *rule)
{
	static const struct pmemu_config_key keys[] = {
		STRING("unit", "redis.service", parse_unit,
		       offsetof(struct pmemu_rule, unit)),
		STRING("cgroup", "/batch", parse_cgroup,
		       offsetof(struct pmemu_rule, cgroup)),
		OTHER("device", STRING, "\"far\"", read_device_name,
		      offsetof(struct pmemu_rule, device)),
		OTHER("best_effort", BOOL, "true", pmemu_config_read_bool,
		      offsetof(struct pmemu_rule, best_effort)),
		{},
	};

	rule->line = config_setting_source_line(block);
	if (!pmemu_config_read_block(config, block, "a rule", keys, rule))
		return;
	if (!*rule->unit == !*rule->cgroup)
		pmemu_config_fault(
			&config->file, rule->line,
			"a rule needs exactly one of 'unit' and 'cgroup'");
	else
		pmemu_config_check_unique(config, rule);
	if (!rule->device)
		pmemu_config_fault(
			&config->file, rule->line,
			"this rule has no device; name one of 'devices', as in device = \"far\";");
}

static void read_rules(struct pmemu_config *config,
		       const config_setting_t *list,
		       void *field __attribute__((unused)))
{
	if (config->machine_only)
		return;
	config->rules = pmemu_config_allocate(
		config, list, PMEMU_CONFIG_MAX_RULES, sizeof(*config->rules));
	if (config->rules)
		config->nr_rules = config_setting_length(list);
	for (size_t i = 0; i < config->nr_rules; i++)
		read_rule(config, config_setting_get_elem(list, i),
			  &config->rules[i]);
}

static void read_root(struct pmemu_config *config, const config_setting_t *root)
{
	/* Devices come before the rules that name them. */
	static const struct pmemu_config_key keys[] = {
		STRING("group", "pmemu", parse_name, IN_CONFIG(group)),
		OTHER("members_kernel_time", BOOL, "false",
		      pmemu_config_read_bool,
		      IN_CONFIG(settings.members_kernel_time)),
		STRING("backend", "auto", parse_backend,
		       IN_CONFIG(settings.backend)),
		OTHER("disable_nmi_watchdog", BOOL, "true",
		      pmemu_config_read_bool, IN_CONFIG(disable_nmi_watchdog)),
		OTHER("epoch", GROUP, "{ min = \"10us\"; max = \"1ms\"; }",
		      read_epoch, IN_CONFIG(settings)),
		OTHER("calibration", GROUP, "{ dram_latency = \"90ns\"; }",
		      read_calibration, 0),
		STRING("events_dir", "/opt/perfmon", parse_directory,
		       IN_CONFIG(events_dir)),
		OTHER("cpu", GROUP, "{ like = \"spr\"; }", pmemu_cpu_block_read,
		      IN_CONFIG(cpu)),
		OTHER("devices", GROUP, "{ far = { latency = \"300ns\"; }; }",
		      pmemu_config_read_devices, 0),
		OTHER("rules", LIST,
		      "( { unit = \"redis.service\"; device = \"far\"; } )",
		      read_rules, 0),
		{},
	};
	const config_setting_t *group = config_setting_get_member(root,
								  "group");

	config->is_empty = !config_setting_length(root);
	if (group)
		config->group_line = config_setting_source_line(group);
	pmemu_config_read_block(config, root, "the top level", keys, config);
}

const char *pmemu_config_path(void)
{
	const char *path = getenv("PMEMU_CONFIG");

	return path && *path ? path : PMEMU_CONFIG_DEFAULT_PATH;
}

void pmemu_config_init(struct pmemu_config *config, const char *path,
		       pmemu_config_complaint *complain)
{
	*config = (struct pmemu_config){
		.file = { .path = path, .complain = complain },
		.is_empty = true,
		.settings.backend = PMEMU_BACKEND_AUTO,
		.settings.epoch_min_ns = PMEMU_EPOCH_DEFAULT_MIN_NS,
		.settings.epoch_max_ns = PMEMU_EPOCH_DEFAULT_MAX_NS,
		.settings.group = PMEMU_NO_GROUP,
		.settings.members_kernel_time = true,
		.overrides.source = "pmemu.conf",
		.remote_overrides.source = "pmemu.conf",
	};
}

int pmemu_config_read(struct pmemu_config *config, struct pmemu_error *err)
{
	config_t tree;
	int status;

	config_init(&tree);
	status = pmemu_config_parse(&config->file, &tree, err);
	if (!status) {
		read_root(config, config_root_setting(&tree));
		pmemu_config_check_tiers(config);
		status = pmemu_config_check_latencies(
			config, config->overrides.dram_latency_ps, err);
	}
	config_destroy(&tree);
	if (status)
		pmemu_config_free(config);
	return status;
}

int pmemu_config_load(const char *path, pmemu_config_complaint *complain,
		      struct pmemu_config *config, struct pmemu_error *err)
{
	pmemu_config_init(config, path, complain);
	return pmemu_config_read(config, err);
}

static int load_default(pmemu_config_complaint *complain, bool machine_only,
			struct pmemu_config *config, struct pmemu_error *err)
{
	const char *path = pmemu_config_path();

	pmemu_config_init(config, path, complain);
	config->machine_only = machine_only;
	if (!pmemu_config_read(config, err))
		return 0;
	if (err->code == ENOENT && !strcmp(path, PMEMU_CONFIG_DEFAULT_PATH)) {
		pmemu_config_init(config, path, complain);
		return 0;
	}
	return pmemu_error_append(
		err,
		"; its settings may bear on this run, so have it put right, or set PMEMU_CONFIG=/dev/null to do without it");
}

int pmemu_config_load_default(pmemu_config_complaint *complain,
			      struct pmemu_config *config,
			      struct pmemu_error *err)
{
	return load_default(complain, false, config, err);
}

int pmemu_config_load_machine(pmemu_config_complaint *complain,
			      struct pmemu_config *config,
			      struct pmemu_error *err)
{
	return load_default(complain, true, config, err);
}

void pmemu_config_free(struct pmemu_config *config)
{
	if (config->presets)
		pmemu_config_free(config->presets);
	free(config->presets);
	free(config->devices);
	free(config->rules);
	*config = (struct pmemu_config){};
}

struct pmemu_overrides pmemu_config_overrides(const struct pmemu_config *config,
					      const struct pmemu_device *device)
{
	struct pmemu_overrides overrides = device->has_slow_node ?
						   config->remote_overrides :
						   config->overrides;

	overrides.parallelism_pct = config->overrides.parallelism_pct;
	return overrides;
}
