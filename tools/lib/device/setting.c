// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/device/setting.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "tools/lib/device/device.h"
#include "tools/lib/base/text.h"

#define NODE_MAX 1023
#define MODIFIED " (modified)"
#define ROW(number, attr, member, kind, column, name, key, ...) \
	[number] = { name, key },

static const struct {
	const char *name, *key;
} settings[] = { PMEMU_DEVICE_FIELDS(ROW) };

const char *pmemu_setting_name(enum pmemu_device_attr attr)
{
	return settings[attr].name;
}

const char *pmemu_setting_key(enum pmemu_device_attr attr)
{
	return settings[attr].key;
}

bool pmemu_figure_is_bandwidth(enum pmemu_device_attr attr)
{
	return PMEMU_BANDWIDTHS & BIT(attr);
}

void pmemu_figure_set(struct pmemu_device *device, enum pmemu_device_attr attr,
		      u32 value)
{
	*pmemu_device_figure(device, attr) = value;
	device->optional &= ~BIT(attr);
}

/*
 * A preset that has no measurement of a write or a flush gives it the latency of
 * a read. It stays that until the user gives a figure for it.
 */
static void change_figure(struct pmemu_device *device,
			  enum pmemu_device_attr attr, u32 value)
{
	u32 old_ns = device->read_latency_ns;

	if (attr == PMEMU_DEVICE_A_READ_LATENCY_NS && value && old_ns) {
		pmemu_for_each_figure(other)
			if ((device->optional & PMEMU_LATENCIES & BIT(other)) &&
			    pmemu_figure_get(device, other) == old_ns)
				*pmemu_device_figure(device, other) = value;
	}
	pmemu_figure_set(device, attr, value);
}

static bool is_none(const char *text)
{
	return !strcasecmp(text, "none");
}

static int parse_kbps(const char *text, u32 *kbps, struct pmemu_error *err)
{
	u64 rate;

	if (pmemu_parse_bandwidth(text, &rate, err))
		return -1;
	if (rate < PMEMU_BANDWIDTH_MIN_KBPS * PMEMU_BYTES_PER_KB ||
	    rate > PMEMU_BANDWIDTH_MAX_KBPS * PMEMU_BYTES_PER_KB)
		return pmemu_fail(
			err, ERANGE,
			"'%s' is out of range; give %s to %s, or 'unlimited'",
			text,
			pmemu_format_bandwidth(PMEMU_BANDWIDTH_MIN_KBPS *
					       PMEMU_BYTES_PER_KB)
				.text,
			pmemu_format_bandwidth(PMEMU_BANDWIDTH_MAX_KBPS *
					       PMEMU_BYTES_PER_KB)
				.text);
	*kbps = (rate + PMEMU_BYTES_PER_KB / 2) / PMEMU_BYTES_PER_KB;
	return 0;
}

int pmemu_figure_parse(enum pmemu_device_attr attr, const char *text,
		       u32 *value, struct pmemu_error *err)
{
	bool is_bandwidth = pmemu_figure_is_bandwidth(attr);

	if (is_none(text) || (is_bandwidth && !strcasecmp(text, "unlimited"))) {
		*value = 0;
		return 0;
	}
	return is_bandwidth ? parse_kbps(text, value, err) :
			      pmemu_parse_latency_ns(text, value, err);
}

struct pmemu_quantity pmemu_figure_format(enum pmemu_device_attr attr,
					  u32 value)
{
	if (!pmemu_figure_is_bandwidth(attr))
		return value ? pmemu_format_ns(value) :
			       (struct pmemu_quantity){ "none" };
	return value ? pmemu_format_bandwidth(value * PMEMU_BYTES_PER_KB) :
		       (struct pmemu_quantity){ "unlimited" };
}

struct pmemu_quantity pmemu_figure_column(enum pmemu_device_attr attr)
{
	struct pmemu_quantity out;

	snprintf(out.text, sizeof(out.text), "%s_%s", pmemu_setting_key(attr),
		 pmemu_figure_is_bandwidth(attr) ? "bytes_per_s" : "ns");
	return out;
}

u64 pmemu_figure_in_column(const struct pmemu_device *device,
			   enum pmemu_device_attr attr)
{
	return pmemu_figure_get(device, attr) *
	       (pmemu_figure_is_bandwidth(attr) ? PMEMU_BYTES_PER_KB : 1);
}

static int parse_slow_node(struct pmemu_device *device, const char *text,
			   struct pmemu_error *err)
{
	u64 node = 0;

	if (!is_none(text) && pmemu_parse_count(text, 0, NODE_MAX, &node, err))
		return -1;
	device->has_slow_node = !is_none(text);
	device->slow_node = (u32)node;
	return 0;
}

int pmemu_setting_parse(struct pmemu_device *device,
			enum pmemu_device_attr attr, const char *text,
			struct pmemu_error *err)
{
	u32 value;

	if (attr == PMEMU_DEVICE_A_SLOW_NODE)
		return parse_slow_node(device, text, err);
	if (attr == PMEMU_DEVICE_A_SHARE) {
		if (pmemu_text_check_name(text, PMEMU_NAME_MAX, err))
			return -1;
		strcpy(device->share, is_none(text) ? "" : text);
		return 0;
	}
	if (pmemu_figure_parse(attr, text, &value, err))
		return -1;
	change_figure(device, attr, value);
	return 0;
}

u32 pmemu_device_settings(const struct pmemu_device *device)
{
	u32 mask = 0;

	pmemu_for_each_figure(attr)
		if (pmemu_figure_get(device, attr))
			mask |= BIT(attr);
	if (device->has_slow_node)
		mask |= BIT(PMEMU_DEVICE_A_SLOW_NODE);
	if (device->kernel_time || device->no_kernel_time)
		mask |= BIT(PMEMU_DEVICE_A_KERNEL_TIME);
	if (*device->share)
		mask |= BIT(PMEMU_DEVICE_A_SHARE);
	if (*device->name)
		mask |= BIT(PMEMU_DEVICE_A_NAME);
	return mask;
}

static void mark_modified(char *name)
{
	size_t length = strnlen(name, PMEMU_NAME_MAX - strlen(MODIFIED));

	if (length && !strstr(name, MODIFIED))
		strcpy(name + length, MODIFIED);
}

void pmemu_device_apply(struct pmemu_device *device,
			const struct pmemu_device_edit *edit)
{
	const struct pmemu_device *values = &edit->values;

	pmemu_for_each_figure(attr) {
		u32 value = pmemu_figure_get(values, attr);

		if (!(edit->given & BIT(attr)))
			continue;
		if (value != pmemu_figure_get(device, attr))
			mark_modified(device->name);
		change_figure(device, attr, value);
		device->optional |= values->optional & BIT(attr);
	}
	if (edit->given & BIT(PMEMU_DEVICE_A_SLOW_NODE)) {
		device->has_slow_node = values->has_slow_node;
		device->slow_node = values->slow_node;
	}
	if (edit->given & BIT(PMEMU_DEVICE_A_KERNEL_TIME)) {
		device->kernel_time = values->kernel_time;
		device->no_kernel_time = values->no_kernel_time;
	}
	if (edit->given & BIT(PMEMU_DEVICE_A_SHARE))
		strcpy(device->share, values->share);
	if (edit->given & BIT(PMEMU_DEVICE_A_NAME))
		strcpy(device->name, values->name);
}

void pmemu_device_decide_kernel_time(struct pmemu_device *device,
				     bool by_default)
{
	device->kernel_time |= by_default && !device->no_kernel_time;
	device->no_kernel_time = false;
}

bool pmemu_device_same(const struct pmemu_device *a,
		       const struct pmemu_device *b)
{
	return pmemu_device_alike(a, b) &&
	       a->no_kernel_time == b->no_kernel_time &&
	       !strcmp(a->name, b->name);
}

struct pmemu_description pmemu_device_describe(
	const struct pmemu_device *device)
{
	struct pmemu_description out = {};
	size_t used = 0;

	pmemu_for_each_figure(attr) {
		u32 value = pmemu_figure_get(device, attr);

		if (value)
			used += snprintf(out.text + used,
					 sizeof(out.text) - used, "%s%s %s",
					 used ? ", " : "",
					 pmemu_setting_name(attr),
					 pmemu_figure_format(attr, value).text);
	}
	return out;
}

struct pmemu_description pmemu_figure_names(u32 mask)
{
	struct pmemu_description out = {};
	size_t used = 0;

	pmemu_for_each_figure(attr)
		if (mask & BIT(attr))
			used += snprintf(out.text + used,
					 sizeof(out.text) - used, "%s%s",
					 used ? ", " : "",
					 pmemu_setting_name(attr));
	return out;
}
