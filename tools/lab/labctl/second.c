// SPDX-License-Identifier: GPL-2.0
/* Reads the keys itself, so that none that the truth lacks is passed over. */
#include "tools/lab/labctl/second.h"

#include <err.h>
#include <libconfig.h>
#include <stdio.h>
#include <string.h>

#include "tools/lab/labctl/labctl.h"
#include "tools/lib/config/config.h"

static void read_key(struct second_tier *second,
		     const config_setting_t *setting)
{
	const char *key = config_setting_name(setting);
	const char *text = config_setting_get_string(setting);
	char number[16];

	if (config_setting_type(setting) == CONFIG_TYPE_INT) {
		snprintf(number, sizeof(number), "%d",
			 config_setting_get_int(setting));
		text = number;
	}
	if (!strcmp(key, "description") || !strcmp(key, "source") ||
	    !strcmp(key, "best_effort"))
		return;
	if (!text)
		errx(EXIT_LAB, "--second-tier: give %s as a string", key);

	if (!strcmp(key, "latency") || !strcmp(key, "read_latency"))
		second->tier.latency_ns = parse_latency_ns(text);
	else if (!strcmp(key, "write_latency"))
		second->tier.write_latency_ns = parse_latency_ns(text);
	else if (!strcmp(key, "flush_latency"))
		second->tier.flush_latency_ns = parse_latency_ns(text);
	else if (!strcmp(key, "slow_node"))
		second->extent.nodes = extent_parse_nodes(key, text);
	else if (!strcmp(key, "slow_path"))
		second->extent.path = strdup(text);
	else
		errx(EXIT_LAB,
		     "--second-tier: the lab's has only latencies, and no %s",
		     key);
}

struct second_tier second_tier_load(const char *name)
{
	const config_setting_t *devices, *device = NULL;
	const char *path = pmemu_config_path();
	struct second_tier second = {};
	config_t tree;

	config_init(&tree);
	if (!config_read_file(&tree, path))
		errx(EXIT_LAB, "--second-tier: %s: %s", path,
		     config_error_text(&tree));
	devices = config_lookup(&tree, "devices");
	if (devices)
		device = config_setting_get_member(devices, name);
	if (!device || !config_setting_is_group(device))
		errx(EXIT_LAB, "--second-tier: %s has no device '%s'", path,
		     name);
	for (int i = 0; i < config_setting_length(device); i++)
		read_key(&second, config_setting_get_elem(device, i));
	config_destroy(&tree);

	if (!second.extent.nodes == !second.extent.path)
		errx(EXIT_LAB,
		     "--second-tier: '%s' needs either slow_node or slow_path",
		     name);
	return second;
}
