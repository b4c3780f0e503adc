// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/device/setting.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "tools/lib/base/text.h"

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

void pmemu_figure_set(struct pmemu_device *device, enum pmemu_device_attr attr,
		      u32 value)
{
	*pmemu_device_figure(device, attr) = value;
	device->optional &= ~BIT(attr);
	device->has_slow_bp |= attr == PMEMU_DEVICE_A_SLOW_BP;
}

void pmemu_figure_change(struct pmemu_device *device,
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

int pmemu_figure_parse(enum pmemu_device_attr attr, const char *text,
		       u32 *value, struct pmemu_error *err)
{
	const struct pmemu_kind *kind = pmemu_kind_of(attr);

	if (!kind->unset || (!is_none(text) && strcasecmp(text, kind->unset)))
		return kind->parse(text, value, err);
	*value = 0;
	return 0;
}

struct pmemu_quantity pmemu_figure_format(enum pmemu_device_attr attr,
					  u32 value)
{
	const struct pmemu_kind *kind = pmemu_kind_of(attr);
	struct pmemu_quantity out;

	if (value || !kind->unset)
		return kind->format(value);
	snprintf(out.text, sizeof(out.text), "%s", kind->unset);
	return out;
}

struct pmemu_quantity pmemu_figure_column(enum pmemu_device_attr attr)
{
	struct pmemu_quantity out;

	snprintf(out.text, sizeof(out.text), "%s_%s", pmemu_setting_key(attr),
		 pmemu_kind_of(attr)->in_column.name);
	return out;
}

double pmemu_figure_in_column(const struct pmemu_device *device,
			      enum pmemu_device_attr attr)
{
	return pmemu_in_unit(pmemu_figure_get(device, attr),
			     &pmemu_kind_of(attr)->in_column);
}

/* One item of a list, such as "2" or "4-7". */
static int parse_node_range(char *text, u64 *nodes, struct pmemu_error *err)
{
	const char *from = strsep(&text, "-");
	u64 first, last;

	if (pmemu_parse_count(from, 0, PMEMU_ROUTE_NODES - 1, &first, err) ||
	    pmemu_parse_count(text ?: from, first, PMEMU_ROUTE_NODES - 1, &last,
			      err))
		return -1;
	while (first <= last)
		*nodes |= BIT(first++);
	return 0;
}

static int parse_nodes(const char *text, struct pmemu_device *device,
		       struct pmemu_error *err)
{
	bool is_list = *text && strpbrk(text + 1, ",-");
	char list[4 * PMEMU_ROUTE_NODES], *rest = list;
	u64 node = 0, nodes = 0;

	if (!is_list && !is_none(text) &&
	    pmemu_parse_count(text, 0, PMEMU_NODE_MAX, &node, err))
		return -1;
	if (is_list && strlen(text) >= sizeof(list))
		return pmemu_fail(err, EINVAL,
				  "the list is too long; name each node once");
	snprintf(list, sizeof(list), "%s", text);
	while (is_list && rest)
		if (parse_node_range(strsep(&rest, ","), &nodes, err))
			return pmemu_error_prefix(err,
						  "in the list '%s': ", text);
	device->has_slow_node = !is_list && !is_none(text);
	device->slow_node = (u32)node;
	device->slow_nodes = nodes;
	return 0;
}

static int parse_fraction(enum pmemu_device_attr attr, const char *text,
			  u32 *bp, bool *is_set, struct pmemu_error *err)
{
	u32 value = 0;

	if (!is_none(text) && pmemu_figure_parse(attr, text, &value, err))
		return -1;
	*is_set = !is_none(text);
	*bp = value;
	return 0;
}

static int parse_name(const char *text, char *name, size_t size,
		      struct pmemu_error *err)
{
	if (pmemu_text_check_name(text, size - 1, err))
		return -1;
	strcpy(name, is_none(text) ? "" : text);
	return 0;
}

#define PARSE_NODE(member) parse_nodes(text, device, err)
#define PARSE_FRACTION(member) \
	parse_fraction(attr, text, &device->member, &device->has_##member, err)
#define PARSE_STRING(member) \
	parse_name(text, device->member, sizeof(device->member), err)
#define PARSE_PATH PARSE_STRING
#define PARSE_FLAG(member) pmemu_fail(err, EINVAL, "it takes no value")
#define PARSE(number, name, member, kind, ...) \
	if (attr == number)                    \
		return PARSE_##kind(member);

int pmemu_setting_parse(struct pmemu_device *device,
			enum pmemu_device_attr attr, const char *text,
			struct pmemu_error *err)
{
	u32 value;

	PMEMU_DEVICE_FRACTIONS(PARSE)
	PMEMU_DEVICE_SCOPE(PARSE)
	if (pmemu_figure_parse(attr, text, &value, err))
		return -1;
	pmemu_figure_change(device, attr, value);
	return 0;
}

#define HAS_LATENCY(member) device->member
#define HAS_BANDWIDTH(member) device->member
#define HAS_SIZE(member) device->member
#define HAS_FLAG(member) device->member
#define HAS_NODE(member) device->has_##member
#define HAS_FRACTION HAS_NODE
#define HAS_STRING(member) *device->member
#define HAS_PATH HAS_STRING
#define HAS_NODES(member) device->member
#define HAS_CURVES(member) device->member.count
#define MARK(number, attr, member, kind, ...) \
	mask |= HAS_##kind(member) ? BIT(number) : 0;

u32 pmemu_device_settings(const struct pmemu_device *device)
{
	u32 mask = device->no_kernel_time ? BIT(PMEMU_DEVICE_A_KERNEL_TIME) : 0;

	PMEMU_DEVICE_FIELDS(MARK)
	/* Users give one node or several by the same setting. */
	if (device->slow_nodes)
		mask |= BIT(PMEMU_DEVICE_A_SLOW_NODE);
	return mask;
}

static void mark_modified(char *name)
{
	size_t length = strnlen(name, PMEMU_NAME_MAX - strlen(PMEMU_MODIFIED));

	if (length && !strstr(name, PMEMU_MODIFIED))
		strcpy(name + length, PMEMU_MODIFIED);
}

#define COPY_FLAG(member) device->member = values->member
#define COPY_NODE(member) COPY_FLAG(member), COPY_FLAG(has_##member)
#define COPY_FRACTION COPY_NODE
#define COPY_STRING(member) strcpy(device->member, values->member)
#define COPY_PATH COPY_STRING
#define COPY(number, attr, member, kind, ...) \
	if (edit->given & BIT(number))        \
		COPY_##kind(member);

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
		pmemu_figure_change(device, attr, value);
		device->optional |= values->optional & BIT(attr);
	}
	PMEMU_DEVICE_FRACTIONS(COPY)
	PMEMU_DEVICE_SCOPE(COPY)
	if (edit->given & BIT(PMEMU_DEVICE_A_SLOW_NODE))
		device->slow_nodes = values->slow_nodes;
	if (edit->given & BIT(PMEMU_DEVICE_A_KERNEL_TIME))
		device->no_kernel_time = values->no_kernel_time;
	if (edit->given & BIT(PMEMU_DEVICE_A_CURVES))
		device->curves = values->curves;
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

struct pmemu_description pmemu_figures_describe(
	u32 mask, const struct pmemu_device *device)
{
	struct pmemu_description out = {};

	pmemu_for_each_axis(attr) {
		size_t used = strlen(out.text);

		if (mask & BIT(attr))
			snprintf(out.text + used, sizeof(out.text) - used,
				 "%s%s%s%s", used ? ", " : "",
				 pmemu_setting_name(attr), device ? " " : "",
				 device ? pmemu_figure_format(
						  attr, pmemu_figure_get(device,
									 attr))
						  .text :
					  "");
	}
	return out;
}

struct pmemu_description pmemu_device_describe(
	const struct pmemu_device *device)
{
	return pmemu_figures_describe(pmemu_device_settings(device), device);
}

struct pmemu_description pmemu_figure_names(u32 mask)
{
	return pmemu_figures_describe(mask, NULL);
}

struct pmemu_description pmemu_node_list(u64 nodes)
{
	struct pmemu_description out = {};

	for (char *end = out.text; nodes; nodes &= nodes - 1)
		end += sprintf(end, "%s%d", *out.text ? "," : "",
			       __builtin_ctzll(nodes));
	return out;
}
