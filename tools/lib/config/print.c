// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "tools/lib/config/keys.h"
#include "tools/lib/report/findings.h"

void pmemu_config_print_string(FILE *out, const char *key, const char *text)
{
	if (!*text)
		return;
	fprintf(out, "%s = \"", key);
	for (; *text; text++) {
		if (*text == '"' || *text == '\\')
			fputc('\\', out);
		fputc(*text, out);
	}
	fputs("\";", out);
}

/* Exactly, which pmemu_format_ps() is not. A time of 0 was not given. */
static void print_time(FILE *out, const char *key, u64 ps)
{
	if (!ps)
		return;
	fprintf(out, " %s = \"%" PRIu64, key, ps / PS_PER_NS);
	if (ps % PS_PER_NS)
		fprintf(out, ".%03" PRIu64, ps % PS_PER_NS);
	fputs("ns\";", out);
}

static void print_machine(FILE *out, const struct pmemu_config *config)
{
	const struct pmemu_settings_info *settings = &config->settings;
	u32 parallelism_pct = config->overrides.parallelism_pct;

	if (*config->group) {
		pmemu_config_print_string(out, "group", config->group);
		fputc('\n', out);
	}
	fprintf(out, "members_kernel_time = %s;\n",
		settings->members_kernel_time ? "true" : "false");
	pmemu_config_print_string(out, "backend",
				  pmemu_backend_name(settings->backend));
	fprintf(out, "\ndisable_nmi_watchdog = %s;\nepoch = {",
		config->disable_nmi_watchdog ? "true" : "false");
	print_time(out, "min", (u64)settings->epoch_min_ns * PS_PER_NS);
	print_time(out, "max", (u64)settings->epoch_max_ns * PS_PER_NS);
	fputs(" };\ncalibration = {", out);
	print_time(out, "dram_latency", config->overrides.dram_latency_ps);
	print_time(out, "stall_per_miss", config->overrides.stall_per_miss_ps);
	print_time(out, "remote_latency",
		   config->remote_overrides.dram_latency_ps);
	print_time(out, "remote_stall_per_miss",
		   config->remote_overrides.stall_per_miss_ps);
	if (parallelism_pct)
		fprintf(out, " parallelism = %u.%02u;", parallelism_pct / 100,
			parallelism_pct % 100);
	fputs(" };\n", out);
	if (*config->events_dir) {
		pmemu_config_print_string(out, "events_dir",
					  config->events_dir);
		fputc('\n', out);
	}
}

#define SET_BY_CURVES \
	(BIT(PMEMU_DEVICE_A_READ_LATENCY_NS) | PMEMU_READ_AND_WRITE_KBPS)

static void print_nodes(FILE *out, const char *key,
			const struct pmemu_device *device)
{
	if (device->has_slow_node)
		fprintf(out, " %s = %u;", key, device->slow_node);
	else
		fprintf(out, " %s = \"%s\";", key,
			pmemu_node_list(device->slow_nodes).text);
}

#define PRINT_STRING(key, member) \
	pmemu_config_print_string(out, " " key, device->member)
#define PRINT_PATH PRINT_STRING
#define PRINT_NODE(key, member) print_nodes(out, key, device)
#define PRINT_FRACTION(key, member)                                           \
	pmemu_config_print_string(out, " " key,                               \
				  pmemu_figure_format(PMEMU_DEVICE_A_SLOW_BP, \
						      device->member)         \
					  .text)
#define PRINT_FLAG(key, member) \
	fprintf(out, " " key " = %s;", device->member ? "true" : "false")
#define PRINT(number, attr, member, kind, column, name, key, ...) \
	if (pmemu_device_settings(device) & BIT(number))          \
		PRINT_##kind(key, member);

static void print_device(FILE *out, const struct pmemu_named_device *named)
{
	const struct pmemu_device *device = &named->device;

	fprintf(out, "\t%s = {", device->name);
	pmemu_for_each_figure(attr) {
		const char *key = attr == PMEMU_DEVICE_A_READ_LATENCY_NS ?
					  "latency" :
					  pmemu_setting_key(attr);
		u32 value = pmemu_figure_get(device, attr);

		if (value)
			fprintf(out, " %s = \"%u%s\";", key, value,
				pmemu_kind_of(attr)->unit);
		/* Or the curves would give it a value. */
		else if (device->curves.count && BIT(attr) & SET_BY_CURVES)
			fprintf(out, " %s = \"none\";", key);
	}
	PMEMU_DEVICE_FRACTIONS(PRINT)
	PMEMU_DEVICE_SCOPE(PRINT)
	if (named->best_effort)
		fputs(" best_effort = true;", out);
	pmemu_config_print_curves(out, &device->curves);
	pmemu_config_print_string(out, " description", named->description);
	pmemu_config_print_string(out, " source", named->source);
	pmemu_config_print_string(out, " unconfirmed", named->unconfirmed);
	fputs(" };\n", out);
}

void pmemu_config_print_devices(FILE *out,
				const struct pmemu_named_device *devices,
				size_t count)
{
	fputs("devices = {\n", out);
	for (size_t i = 0; i < count; i++)
		print_device(out, &devices[i]);
	fputs("};\n", out);
}

static void print_rule(FILE *out, const struct pmemu_rule *rule, bool last)
{
	fputs("\t{ ", out);
	if (*rule->unit)
		pmemu_config_print_string(out, "unit", rule->unit);
	else
		pmemu_config_print_string(out, "cgroup", rule->cgroup);
	pmemu_config_print_string(out, " device", rule->device->device.name);
	if (rule->best_effort)
		fputs(" best_effort = true;", out);
	fputs(last ? " }\n" : " },\n", out);
}

void pmemu_config_print(FILE *out, const struct pmemu_config *config)
{
	print_machine(out, config);
	pmemu_cpu_block_print(out, &config->cpu);
	pmemu_config_print_devices(out, config->devices, config->nr_devices);
	fputs("rules = (\n", out);
	for (size_t i = 0; i < config->nr_rules; i++)
		print_rule(out, &config->rules[i], i + 1 == config->nr_rules);
	fputs(");\n", out);
}
