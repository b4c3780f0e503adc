// SPDX-License-Identifier: GPL-2.0
/* Named devices: those of pmemu.conf, and the presets, which have its syntax. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/config/keys.h"
#include "tools/lib/host/slow_memory.h"
#include "tools/lib/sys/process.h"
#include "tools/lib/base/text.h"

#define PRESETS_FILE "devices.conf"
#define IN_DEVICE(member) offsetof(struct pmemu_named_device, member)

#define AS_STRING(member, sample)                                \
	.type = CONFIG_TYPE_STRING, .example = "\"" sample "\"", \
	.offset = IN_DEVICE(device)
#define AS_LATENCY AS_STRING
#define AS_BANDWIDTH AS_STRING
#define AS_SIZE AS_STRING
#define AS_FRACTION AS_STRING
#define AS_PATH AS_STRING
#define AS_NODE(member, sample)                       \
	.type = CONFIG_TYPE_FLOAT, .example = sample, \
	.offset = IN_DEVICE(device)
#define AS_FLAG(member, sample)                      \
	.type = CONFIG_TYPE_BOOL, .example = sample, \
	.read = pmemu_config_read_bool, .offset = IN_DEVICE(device.member)
#define KEY(number, id, member, kind, column, words, key, option, sample, ...) \
	{ .name = key, .attr = number, AS_##kind(member, sample) },

static int parse_bandwidth(const char *text, void *device,
			   struct pmemu_error *err)
{
	return pmemu_setting_parse(device, PMEMU_DEVICE_A_READ_KBPS, text, err) ?:
		       pmemu_setting_parse(device, PMEMU_DEVICE_A_WRITE_KBPS,
					   text, err);
}

static int parse_prose(const char *text, void *field, struct pmemu_error *err)
{
	if (pmemu_text_check_name(text, PMEMU_CONFIG_PROSE_MAX, err))
		return -1;
	strcpy(field, text);
	return 0;
}

static const struct pmemu_named_device *find(const struct pmemu_config *config,
					     const char *name)
{
	for (size_t i = 0; i < config->nr_devices; i++)
		if (!strcmp(name, config->devices[i].device.name))
			return &config->devices[i];
	return NULL;
}

static void read_preset(struct pmemu_config *config,
			const config_setting_t *setting, void *device)
{
	struct pmemu_error err;
	const struct pmemu_named_device *base = pmemu_config_device(
		config, config_setting_get_string(setting), &err);

	if (base)
		*(struct pmemu_device *)device = base->device;
	else
		pmemu_config_fault(&config->file,
				   config_setting_source_line(setting),
				   "preset: %s", err.message);
}

static void read_device(struct pmemu_config *config,
			const config_setting_t *block,
			struct pmemu_named_device *named)
{
	/* Each overrides those above it. */
	static const struct pmemu_config_key keys[] = {
		OTHER("preset", STRING, "\"optane-100\"", read_preset,
		      IN_DEVICE(device)),
		OTHER("curves", LIST,
		      "( { points = [ \"250ns at 48GB/s\" ]; } )",
		      pmemu_config_read_curves, IN_DEVICE(device)),
		/* clang-format off */
		{ .name = "latency", .attr = PMEMU_DEVICE_A_READ_LATENCY_NS,
		  AS_LATENCY(read_latency_ns, "300ns") },
		PMEMU_DEVICE_LATENCIES(KEY)
		STRING("bandwidth", "6.6GB/s", parse_bandwidth, IN_DEVICE(device)),
		PMEMU_DEVICE_BANDWIDTHS(KEY)
		PMEMU_DEVICE_REFINEMENTS(KEY)
		PMEMU_DEVICE_FRACTIONS(KEY)
		PMEMU_DEVICE_SCOPE(KEY)
		OTHER("best_effort", BOOL, "true", pmemu_config_read_bool,
		      IN_DEVICE(best_effort)),
		STRING("description", "A CXL card", parse_prose,
		       IN_DEVICE(description)),
		STRING("source", "Its data sheet", parse_prose,
		       IN_DEVICE(source)),
		STRING("unconfirmed", "The bandwidth", parse_prose,
		       IN_DEVICE(unconfirmed)),
		{},
		/* clang-format on */
	};
	const char *name = config_setting_name(block);
	struct pmemu_error err;
	bool valid;

	named->line = config_setting_source_line(block);
	if (pmemu_text_check_name(name, PMEMU_NAME_MAX, &err))
		pmemu_config_fault(&config->file, named->line, "%s",
				   err.message);
	valid = pmemu_config_read_block(config, block, "a device", keys, named);
	snprintf(named->device.name, sizeof(named->device.name), "%s", name);
	if (config_setting_get_member(block, "kernel_time"))
		named->device.no_kernel_time = !named->device.kernel_time;
	if (!valid)
		return;
	if (config->is_presets)
		named->device.optional = pmemu_device_settings(&named->device) &
					 PMEMU_FIGURES;
	if (config_setting_get_member(block, "latency") &&
	    config_setting_get_member(block, "read_latency"))
		pmemu_config_fault(
			&config->file, named->line,
			"device '%s' has both latency and read_latency, which are the same; keep one",
			name);
	if (*named->device.slow_path && *named->device.slow_path != '/')
		pmemu_config_fault(
			&config->file, named->line,
			"device '%s' has a relative slow_path; begin it with /",
			name);
	if (!(pmemu_device_settings(&named->device) & PMEMU_COSTS))
		pmemu_config_fault(
			&config->file, named->line,
			"device '%s' has no latency or bandwidth; add one, as in latency = \"300ns\";",
			name);
}

void pmemu_config_read_devices(struct pmemu_config *config,
			       const config_setting_t *block,
			       void *field __attribute__((unused)))
{
	int count = config_setting_length(block);

	if (config->machine_only)
		return;
	config->devices = pmemu_config_allocate(config, block,
						PMEMU_CONFIG_MAX_DEVICES,
						sizeof(*config->devices));
	/* Counted as they are read, so that each can build on those before it. */
	for (int i = 0; config->devices && i < count; i++, config->nr_devices++)
		read_device(config, config_setting_get_elem(block, i),
			    &config->devices[i]);
}

/* The build puts the file beside the programs, and `make install` in share/. */
static void locate_presets(char *path, size_t size)
{
	char directory[PATH_MAX];
	struct pmemu_error err;

	if (pmemu_program_directory(directory, &err))
		strcpy(directory, "/usr/bin");
	snprintf(path, size, "%s/" PRESETS_FILE, directory);
	if (access(path, F_OK))
		snprintf(path, size, "%s/../share/pmemu/" PRESETS_FILE,
			 directory);
}

const struct pmemu_config *pmemu_config_presets(struct pmemu_config *config,
						struct pmemu_error *err)
{
	struct {
		struct pmemu_config config;
		char path[PATH_MAX + 64];
	} * file;

	if (config->is_presets)
		return config;
	if (config->presets)
		return config->presets;
	file = malloc(sizeof(*file));
	if (!file) {
		pmemu_fail(err, ENOMEM, "out of memory");
		return NULL;
	}
	locate_presets(file->path, sizeof(file->path));
	pmemu_config_init(&file->config, file->path, config->file.complain);
	file->config.is_presets = true;
	if (pmemu_config_read(&file->config, err)) {
		free(file);
		pmemu_error_append(
			err, "; install pmemu again to restore the presets");
		return NULL;
	}
	config->presets = &file->config;
	return config->presets;
}

const struct pmemu_named_device *pmemu_config_device(
	struct pmemu_config *config, const char *name, struct pmemu_error *err)
{
	const struct pmemu_named_device *named = find(config, name);
	const char *names[2 * PMEMU_CONFIG_MAX_DEVICES];
	const struct pmemu_config *presets;
	size_t count = 0;

	if (named)
		return named;
	presets = pmemu_config_presets(config, err);
	if (!presets) {
		pmemu_error_prefix(err, "'%s' is not in the file, and: ", name);
		return NULL;
	}
	named = find(presets, name);
	if (named)
		return named;

	for (size_t i = 0; i < config->nr_devices; i++)
		names[count++] = config->devices[i].device.name;
	for (size_t i = 0; presets != config && i < presets->nr_devices; i++)
		names[count++] = presets->devices[i].device.name;
	pmemu_fail(err, ENOENT, "there is no device '%s'", name);
	pmemu_config_offer(err, name, names, count);
	return NULL;
}

int pmemu_config_second_tier(struct pmemu_config *config,
			     struct pmemu_tuning *tuning,
			     struct pmemu_error *err)
{
	const char *name = tuning->device.second_tier;
	struct pmemu_device *second = &tuning->second;
	const struct pmemu_named_device *named;

	*second = (struct pmemu_device){};
	if (!*name)
		return 0;
	named = pmemu_config_device(config, name, err);
	if (named) {
		*second = named->device;
		/* None of its figures is left out, and the kernel time is the first tier's. */
		second->optional = 0;
		second->kernel_time = second->no_kernel_time = false;
	}
	if (!named || pmemu_slow_memory_locate_second(second, err) ||
	    pmemu_slow_memory_check(second, err))
		return pmemu_error_prefix(err, "the second tier: ");
	return 0;
}
