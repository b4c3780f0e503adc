// SPDX-License-Identifier: GPL-2.0
/* Names and prints a device that is made from curves. */
#include <ctype.h>
#include <string.h>

#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/devices/devices.h"

static const char *device_name;

/* libconfig's rule for a key. */
static int take_name(struct arguments *args __attribute__((unused)),
		     const char *text, struct pmemu_error *err)
{
	const char *end = text;

	while (isalnum((u8)*end) || *end == '-' || *end == '_')
		end++;
	if (*end || !isalpha((u8)*text) || end - text > PMEMU_NAME_MAX ||
	    !strcasecmp(text, "true") || !strcasecmp(text, "false"))
		return pmemu_fail(
			err, EINVAL,
			"pmemu.conf cannot name a device '%s'; give a letter and then letters, digits, - or _, at most %d in all, as in my-card",
			text, PMEMU_NAME_MAX);
	device_name = text;
	return 0;
}

const struct cli_option option_device_name = {
	.name = "name",
	.value = "NAME",
	.help = "what to call the device",
	.apply = take_name,
};

int require_device_name(struct pmemu_error *err)
{
	if (device_name)
		return 0;
	return pmemu_fail(err, EINVAL,
			  "the device needs a name, as in --name my-card");
}

static json_t *curve_json(const struct pmemu_measured_curve *curve)
{
	json_t *points = json_array();

	for (size_t i = 0; i < curve->nr_points; i++)
		pmemu_json_append(
			&points,
			pmemu_report_point_json(curve->points[i].latency_ns,
						curve->points[i].bytes_per_s));
	return pmemu_report_curve_json(curve->read_pct, points);
}

static int print_as_json(const struct pmemu_named_device *named,
			 const struct pmemu_family *family,
			 struct pmemu_error *err)
{
	json_t *json = named_device_json(named, false), *curves = json_array();

	for (size_t i = 0; i < family->count; i++)
		pmemu_json_append(&curves, curve_json(&family->curves[i]));
	/* In place of the few points that the device keeps. */
	pmemu_json_put(&json, "curves", curves);
	return print_json(stdout, json, err);
}

int print_new_device(struct pmemu_named_device *named,
		     const struct pmemu_family *family, bool as_json,
		     struct pmemu_error *err)
{
	strcpy(named->device.name, device_name);
	if (pmemu_family_to_device(family, &named->device, err))
		return -1;
	if (family->curves[0].read_pct < 100)
		strcpy(named->unconfirmed,
		       "Reads alone were not measured, and get the curve of a mix.");
	else if (!named->device.write_kbps)
		strcpy(named->unconfirmed,
		       "Writes were not measured: they have no ceiling, and are no part of the load.");
	if (as_json)
		return print_as_json(named, family, err);
	pmemu_config_print_devices(stdout, named, 1);
	return 0;
}
