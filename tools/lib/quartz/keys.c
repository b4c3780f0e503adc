// SPDX-License-Identifier: GPL-2.0
/*
 * Quartz takes a value of the wrong type for an absent one, and "true" in the
 * environment for false. Each is then a different experiment, so here the first
 * is a fault and the second means what it says.
 */
#include "tools/lib/quartz/keys.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/base/suggest.h"

#define PREFIX "NVMEMUL_"
#define NAME_SIZE 96

/* Those from NR_QUARTZ_KEYS on are not needed here. */
static const char *const names[] = {
	[LATENCY_ENABLE] = "latency.enable",
	[LATENCY_INJECT_DELAY] = "latency.inject_delay",
	[LATENCY_READ] = "latency.read",
	[LATENCY_WRITE] = "latency.write",
	[LATENCY_MAX_EPOCH] = "latency.max_epoch_duration_us",
	[BANDWIDTH_ENABLE] = "bandwidth.enable",
	[BANDWIDTH_READ] = "bandwidth.read",
	[BANDWIDTH_WRITE] = "bandwidth.write",
	[TOPOLOGY_NODES] = "topology.physical_nodes",
	[TOPOLOGY_HYPERTHREADING] = "topology.hyperthreading",
	[STATISTICS_ENABLE] = "statistics.enable",
	[STATISTICS_FILE] = "statistics.file",
	[NR_QUARTZ_KEYS] = "latency.min_epoch_duration_us",
	"latency.calibration",
	"bandwidth.model",
	"topology.mc_pci",
	"debug.level",
	"debug.verbose",
	"debug.module.all",
};

static int type_of(enum quartz_key key)
{
	switch (key) {
	case LATENCY_ENABLE:
	case LATENCY_INJECT_DELAY:
	case BANDWIDTH_ENABLE:
	case TOPOLOGY_HYPERTHREADING:
	case STATISTICS_ENABLE:
		return CONFIG_TYPE_BOOL;
	case TOPOLOGY_NODES:
	case STATISTICS_FILE:
		return CONFIG_TYPE_STRING;
	default:
		return CONFIG_TYPE_INT;
	}
}

static void name_variable(size_t key, char *variable)
{
	variable = stpcpy(variable, PREFIX);
	for (const char *c = names[key]; *c; c++)
		*variable++ = *c >= 'a' ? *c - 'a' + 'A' : '_';
	*variable = '\0';
}

void pmemu_quartz_fault(struct quartz_reader *reader, enum quartz_key key,
			const char *format, ...)
{
	const struct quartz_value *value = &reader->values[key];
	char variable[NAME_SIZE], text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (value->line) {
		pmemu_config_fault(&reader->file, value->line, "%s %s",
				   names[key], text);
		return;
	}
	name_variable(key, variable);
	reader->file.nr_faults++;
	reader->file.complain("%s: %s %s", reader->file.path,
			      value->given ? variable : names[key], text);
}

static void refuse_type(struct quartz_reader *reader, enum quartz_key key)
{
	pmemu_quartz_fault(
		reader, key, "must be %s",
		type_of(key) == CONFIG_TYPE_BOOL ?
			"true or false, without quotes" :
		type_of(key) == CONFIG_TYPE_STRING ?
			"a string in double quotes" :
			"a whole number, without quotes, unit or decimal point");
}

static void take_setting(struct quartz_reader *reader, enum quartz_key key,
			 const config_setting_t *setting)
{
	struct quartz_value *value = &reader->values[key];
	int type = config_setting_type(setting);
	bool again = value->given;

	*value = (struct quartz_value){
		.given = true,
		.line = config_setting_source_line(setting),
		.number = type == CONFIG_TYPE_BOOL ?
				  config_setting_get_bool(setting) :
				  config_setting_get_int64(setting),
		.text = config_setting_get_string(setting),
	};
	if (again)
		pmemu_quartz_fault(reader, key, "is given twice; give it once");
	else if (type_of(key) !=
		 (type == CONFIG_TYPE_INT64 ? CONFIG_TYPE_INT : type))
		refuse_type(reader, key);
}

static void take_variable(struct quartz_reader *reader, enum quartz_key key,
			  const char *text)
{
	struct quartz_value *value = &reader->values[key];
	bool truth = !strcasecmp(text, "true");
	char *end;

	*value = (struct quartz_value){ .given = true, .text = text };
	if (type_of(key) == CONFIG_TYPE_STRING)
		return;
	if (type_of(key) == CONFIG_TYPE_BOOL &&
	    (truth || !strcasecmp(text, "false"))) {
		value->number = truth;
		return;
	}
	value->number = strtoll(text, &end, 10);
	if (end == text || end[strspn(end, " \t\r\n")])
		refuse_type(reader, key);
}

/* Room for the remarks that matter more stays free. */
static void remark_unknown(struct quartz_reader *reader, const char *name,
			   const char *guess)
{
	if (strlen(reader->remarks->message) > sizeof(*reader->remarks) / 3)
		return;
	pmemu_error_append(reader->remarks,
			   "warning: %.*s is unknown and ignored%s%s%s\n",
			   (int)strcspn(name, "=\n"), name,
			   guess ? "; did you mean " : "", guess ?: "",
			   guess ? "?" : "");
}

/* Whether a key begins with this path. */
static bool is_group(const char *path)
{
	size_t length = strlen(path);

	for (size_t key = 0; key < ARRAY_SIZE(names); key++)
		if (!strncasecmp(names[key], path, length) &&
		    names[key][length] == '.')
			return true;
	return false;
}

/* This and the next return a mask of the needless keys that they met. */
static u32 walk(struct quartz_reader *reader, const config_setting_t *group,
		const char *prefix)
{
	u32 met = 0;

	for (int i = 0; i < config_setting_length(group); i++) {
		const config_setting_t *setting = config_setting_get_elem(group,
									  i);
		char path[NAME_SIZE];
		size_t key = 0;

		snprintf(path, sizeof(path), "%.30s%s%.60s", prefix,
			 *prefix ? "." : "", config_setting_name(setting));
		while (key < ARRAY_SIZE(names) && strcasecmp(names[key], path))
			key++;
		if (key < NR_QUARTZ_KEYS)
			take_setting(reader, key, setting);
		else if (key < ARRAY_SIZE(names))
			met |= BIT(key);
		else if (!is_group(path))
			remark_unknown(reader, path,
				       pmemu_suggest(path, names,
						     ARRAY_SIZE(names)));
		else if (config_setting_is_group(setting))
			met |= walk(reader, setting, path);
		else
			pmemu_config_fault(
				&reader->file,
				config_setting_source_line(setting),
				"%s must be a group, as in %s: { key = value; };",
				path, path);
	}
	return met;
}

static u32 read_environment(struct quartz_reader *reader)
{
	char variables[ARRAY_SIZE(names)][NAME_SIZE], name[NAME_SIZE];
	const char *known[ARRAY_SIZE(names)];
	u32 met = 0;

	for (size_t key = 0; key < ARRAY_SIZE(names); key++) {
		name_variable(key, variables[key]);
		known[key] = variables[key];
	}
	for (char **entry = environ; entry && *entry; entry++) {
		const char *equals = strchr(*entry, '=');
		size_t key = 0;

		if (!equals || strncmp(*entry, PREFIX, strlen(PREFIX)))
			continue;
		snprintf(name, sizeof(name), "%.*s", (int)(equals - *entry),
			 *entry);
		while (key < ARRAY_SIZE(names) && strcmp(known[key], name))
			key++;
		if (key < NR_QUARTZ_KEYS)
			take_variable(reader, key, equals + 1);
		else if (key < ARRAY_SIZE(names))
			met |= BIT(key);
		else if (strcmp(name, PREFIX "INI"))
			remark_unknown(reader, name,
				       pmemu_suggest(name, known,
						     ARRAY_SIZE(known)));
	}
	return met;
}

void pmemu_quartz_read_keys(struct quartz_reader *reader, const config_t *tree)
{
	u32 unneeded = walk(reader, config_root_setting(tree), "");
	const char *lead = "note: no longer needed: ";

	unneeded |= read_environment(reader);
	for (size_t key = 0; key < ARRAY_SIZE(names); key++) {
		if (!(unneeded & BIT(key)))
			continue;
		pmemu_error_append(reader->remarks, "%s%s", lead, names[key]);
		lead = ", ";
	}
	if (getenv("EMUL_LOCAL_PROCESSES"))
		pmemu_error_append(reader->remarks, "%sEMUL_LOCAL_PROCESSES",
				   lead);
	pmemu_error_append(reader->remarks, "\n");
}
