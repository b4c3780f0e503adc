// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "tools/lib/base/table.h"
#include "tools/lib/base/text.h"
#include "tools/lib/device/device.h"
#include "tools/pmemuctl/cli/config.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/devices/devices.h"

#define IN_TABLE                                \
	(BIT(PMEMU_DEVICE_A_READ_LATENCY_NS) |  \
	 BIT(PMEMU_DEVICE_A_WRITE_LATENCY_NS) | \
	 BIT(PMEMU_DEVICE_A_FLUSH_LATENCY_NS) | PMEMU_READ_AND_WRITE_KBPS)
#define PROSE_WIDTH 64

struct device_list {
	const struct pmemu_named_device *devices[2 * PMEMU_CONFIG_MAX_DEVICES];
	size_t count;
	/* The presets come first. */
	size_t nr_presets;
};

/* A preset that the file's own device of that name hides is left out. */
static int gather(struct device_list *list, struct pmemu_error *err)
{
	struct pmemu_config *config = get_config(err);
	const struct pmemu_config *presets =
		config ? pmemu_config_presets(config, err) : NULL;

	if (!presets)
		return -1;
	for (size_t i = 0; i < presets->nr_devices; i++) {
		const struct pmemu_named_device *preset = &presets->devices[i];

		if (pmemu_config_device(config, preset->device.name, err) ==
		    preset)
			list->devices[list->count++] = preset;
	}
	list->nr_presets = list->count;
	for (size_t i = 0; i < config->nr_devices; i++)
		list->devices[list->count++] = &config->devices[i];
	return 0;
}

json_t *named_device_json(const struct pmemu_named_device *named,
			  bool is_preset)
{
	struct pmemu_device device = named->device;
	json_t *json = json_object();

	pmemu_device_decide_kernel_time(&device, true);
	pmemu_json_put(&json, "name", pmemu_json_text(named->device.name));
	pmemu_json_put(&json, "preset", json_boolean(is_preset));
	pmemu_json_put(&json, "description",
		       pmemu_json_text(named->description));
	pmemu_report_put_device(&json, &device);
	pmemu_json_put(&json, "best_effort", json_boolean(named->best_effort));
	pmemu_json_put(&json, "source", pmemu_json_text(named->source));
	pmemu_json_put(&json, "unconfirmed",
		       pmemu_json_text(named->unconfirmed));
	return json;
}

static json_t *list_json(const struct device_list *list)
{
	json_t *devices = json_array();

	for (size_t i = 0; i < list->count; i++)
		pmemu_json_append(&devices,
				  named_device_json(list->devices[i],
						    i < list->nr_presets));
	return json_pack("{so}", "devices", devices);
}

static struct pmemu_quantity cell(const struct pmemu_device *device,
				  enum pmemu_device_attr attr)
{
	u32 value = pmemu_figure_get(device, attr);

	return value ? pmemu_figure_format(attr, value) :
		       (struct pmemu_quantity){ "-" };
}

static void print_table(const struct device_list *list)
{
	static const struct pmemu_heading headings[] = {
		{ "NAME", -4 },
		{ "READ", 7 },
		{ "WRITE-BACK", 10 },
		{ "FLUSH", 7 },
		{ "READ B/W", 10 },
		{ "WRITE B/W", 10 },
		{},
	};
	struct libscols_table *table = pmemu_table_new(headings, " ");

	for (size_t i = 0; i < list->count; i++) {
		const struct pmemu_device *device = &list->devices[i]->device;

		pmemu_table_add(
			&table, "%s\t%s\t%s\t%s\t%s\t%s", device->name,
			cell(device, PMEMU_DEVICE_A_READ_LATENCY_NS).text,
			cell(device, PMEMU_DEVICE_A_WRITE_LATENCY_NS).text,
			cell(device, PMEMU_DEVICE_A_FLUSH_LATENCY_NS).text,
			cell(device, PMEMU_DEVICE_A_READ_KBPS).text,
			cell(device, PMEMU_DEVICE_A_WRITE_KBPS).text);
	}
	pmemu_table_print(table, stdout);
}

/* Breaks the text into lines at spaces. */
static void print_prose(const char *label, const char *text)
{
	for (; *text; label = "") {
		const char *space = strlen(text) > PROSE_WIDTH ?
					    memrchr(text, ' ', PROSE_WIDTH) :
					    NULL;
		int length = space ? space - text : (int)strlen(text);

		pmemu_print_line(stdout, "  %-12s %.*s", label, length, text);
		text += length + !!space;
	}
}

static void print_details(const struct pmemu_named_device *named,
			  bool is_preset)
{
	const struct pmemu_device *device = &named->device;

	putchar('\n');
	pmemu_print_line(stdout, "%s: %s", device->name,
			 *named->description || is_preset ?
				 named->description :
				 pmemu_config_path());
	pmemu_for_each_axis(attr)
		if (pmemu_device_settings(device) & ~IN_TABLE & BIT(attr))
			print_prose(pmemu_setting_name(attr),
				    pmemu_figure_format(attr,
							pmemu_figure_get(device,
									 attr))
					    .text);
	pmemu_report_curves(stdout, device);
	print_prose("slow memory", pmemu_device_memory(device).message);
	print_prose("second tier", device->second_tier);
	print_prose("share", device->share);
	print_prose("kernel time", device->kernel_time	  ? "charged" :
				   device->no_kernel_time ? "not charged" :
							    "");
	print_prose("source", named->source);
	print_prose("unconfirmed", named->unconfirmed);
}

void print_named_device(const struct pmemu_named_device *named, bool is_preset)
{
	print_table(&(struct device_list){ { named }, .count = 1 });
	print_details(named, is_preset);
}

static int list_devices(const struct arguments *args, struct pmemu_error *err)
{
	struct device_list list = {};

	if (gather(&list, err))
		return -1;
	if (args->json)
		return print_json(stdout, list_json(&list), err);
	print_table(&list);
	for (size_t i = 0; i < list.count; i++)
		print_details(list.devices[i], i < list.nr_presets);
	return 0;
}

static const struct cli_option *const options[] = { &option_json, NULL };
static const struct command *const subcommands[] = {
	&devices_show_command,
	&devices_import_command,
	&devices_measure_command,
	NULL,
};

const struct command devices_command = {
	.name = "devices",
	.summary = "List the devices that --device knows, with their sources",
	.usage = "[--json | COMMAND]",
	.details =
		"These are the presets and the devices of pmemu.conf. It needs neither the\n"
		"module nor root.\n",
	.options = options,
	.subcommands = subcommands,
	.run_offline = list_devices,
};
