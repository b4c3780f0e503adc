// SPDX-License-Identifier: GPL-2.0
/* The list 'curves' of a device. */
#include "tools/lib/device/curves.h"

#include "tools/lib/config/keys.h"

#define POINTS_EXAMPLE "[ \"250ns at 1GB/s\", \"430ns at 43GB/s\" ]"
#define POINTS_PER_LINE 4

static int parse_reads(const char *text, void *read_bp, struct pmemu_error *err)
{
	double pct;

	if (pmemu_parse_percentage(text, &pct, err))
		return -1;
	*(u16 *)read_bp = pmemu_nearest_bp(pct);
	return 0;
}

static void read_points(struct pmemu_config *config,
			const config_setting_t *array, void *curve)
{
	for (int i = 0; i < config_setting_length(array); i++) {
		const config_setting_t *point = config_setting_get_elem(array,
									i);
		const char *text = config_setting_get_string(point);
		struct pmemu_error err;

		if (!text)
			pmemu_fail(&err, EINVAL,
				   "each is a string, as in " POINTS_EXAMPLE);
		else if (!pmemu_curve_parse_point(curve, text, &err))
			continue;
		pmemu_config_fault(&config->file,
				   config_setting_source_line(point),
				   "points: %s", err.message);
		return;
	}
}

void pmemu_config_read_curves(struct pmemu_config *config,
			      const config_setting_t *list, void *device)
{
	static const struct pmemu_config_key keys[] = {
		OTHER("points", ARRAY, POINTS_EXAMPLE, read_points, 0),
		NUMBER("reads", "\"67%\"", parse_reads,
		       offsetof(struct pmemu_curve, read_bp)),
		{},
	};
	struct pmemu_curves curves = {};

	for (int i = 0; i < config_setting_length(list); i++) {
		const config_setting_t *block = config_setting_get_elem(list,
									i);
		struct pmemu_curve curve = { .read_bp = PMEMU_ALL_READS_BP };
		struct pmemu_error err;

		if (!pmemu_config_read_block(config, block, "a curve", keys,
					     &curve))
			return;
		if (pmemu_curves_add(&curves, &curve, &err)) {
			pmemu_config_fault(&config->file,
					   config_setting_source_line(block),
					   "curves: %s", err.message);
			return;
		}
	}
	pmemu_device_set_curves(device, &curves);
}

static void print_curve(FILE *out, const struct pmemu_curve *curve)
{
	fprintf(out, "\n\t\t{ reads = \"%g%%\"; points = [",
		curve->read_bp / PMEMU_BP_PER_PCT);
	for (size_t i = 0; i < curve->nr_points; i++)
		fprintf(out, "%s%s\"%uns at %.10gMB/s\"", i ? "," : "",
			i % POINTS_PER_LINE ? " " : "\n\t\t\t",
			curve->points[i].latency_ns,
			curve->points[i].kbps / 1e3);
	fputs(" ]; }", out);
}

void pmemu_config_print_curves(FILE *out, const struct pmemu_curves *curves)
{
	for (size_t i = 0; i < curves->count; i++) {
		fputs(i ? "," : "\n\t\tcurves = (", out);
		print_curve(out, &curves->curve[i]);
	}
	if (curves->count)
		fputs(" );\n\t\t", out);
}
