// SPDX-License-Identifier: GPL-2.0
/* The points of a sweep, their names, and what their runs come to. */
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/samples.h"
#include "tools/pmemuctl/sweep/sweep.h"

bool sweep_is_native(const struct sweep_point *point)
{
	return !(pmemu_device_settings(&point->device) & PMEMU_COSTS);
}

const struct sweep_axis *sweep_main_axis(const struct sweep_options *options)
{
	for (size_t least = 2; least; least--)
		for (size_t i = 0; i < NR_AXES; i++)
			if (options->axes[i].series.count >= least)
				return &options->axes[i];
	return NULL;
}

struct pmemu_description sweep_describe(const struct sweep *sweep,
					const struct sweep_point *point,
					const struct sweep_axis *skipped)
{
	const struct sweep_axis *first = sweep_main_axis(sweep->options);
	struct pmemu_description out = {};
	size_t used = 0;

	for (size_t i = 0; i < NR_AXES; i++) {
		const struct sweep_axis *axis = &sweep->options->axes[i];
		bool plain;

		if (axis == skipped ||
		    (axis->series.count < 2 && axis != first))
			continue;
		/* Their units tell these two apart. */
		plain = axis->attr == PMEMU_DEVICE_A_READ_LATENCY_NS ||
			axis->figures == PMEMU_READ_AND_WRITE_KBPS;
		used += snprintf(out.text + used, sizeof(out.text) - used,
				 "%s%s%s%s", used ? ", " : "",
				 plain ? "" : axis->name, plain ? "" : " ",
				 pmemu_figure_format(
					 axis->attr,
					 axis->series.values[point->index[i]])
					 .text);
	}
	return out;
}

/* Points are numbered as digits are, with the first axis the fastest. */
static bool make_point(const struct sweep *sweep, size_t number,
		       struct sweep_point *point)
{
	struct pmemu_device_edit edit = {};

	for (size_t i = 0; i < NR_AXES; i++) {
		const struct sweep_axis *axis = &sweep->options->axes[i];

		if (!axis->series.count)
			continue;
		point->index[i] = number % axis->series.count;
		number /= axis->series.count;
		edit.given |= axis->figures;
		pmemu_for_each_axis(attr)
			if (axis->figures & BIT(attr))
				pmemu_figure_set(
					&edit.values, attr,
					axis->series.values[point->index[i]]);
	}
	point->device = sweep->args->device;
	pmemu_device_apply(&point->device, &edit);
	snprintf(point->label, sizeof(point->label), "%.*s",
		 (int)sizeof(point->label) - 1,
		 edit.given ? sweep_describe(sweep, point, NULL).text :
			      point->device.name);
	return !number;
}

int sweep_lay_out(struct sweep *sweep, struct pmemu_error *err)
{
	struct sweep_point point = {};
	struct sweep_slot *slots;
	bool slows = false;

	strcpy(sweep->points[0].label, "native");
	for (sweep->nr_points = 1;
	     make_point(sweep, sweep->nr_points - 1, &point);
	     sweep->nr_points++) {
		sweep->points[sweep->nr_points] = point;
		slows |= !sweep_is_native(&point);
	}
	if (!slows)
		return pmemu_fail(
			err, EINVAL,
			"no point has a latency or a bandwidth; give one besides 'none'");
	slots = calloc(sweep->nr_points * SWEEP_MAX_RUNS, sizeof(*slots));
	if (!slots)
		return pmemu_fail(err, ENOMEM, "out of memory");
	for (size_t i = 0; i < sweep->nr_points; i++)
		sweep->points[i].slots = slots + i * SWEEP_MAX_RUNS;
	return 0;
}

const char *sweep_quantity_name(const struct sweep_options *options,
				size_t quantity)
{
	return quantity == SWEEP_TIME ? "time_s" :
					options->metrics[quantity - 1].name;
}

const char *sweep_outcome_name(enum sweep_outcome outcome)
{
	static const char *const names[] = {
		[SWEEP_OK] = "ok",
		[SWEEP_FAILED] = "failed",
		[SWEEP_DEGRADED] = "degraded",
		[SWEEP_INTERRUPTED] = "interrupted",
	};

	return names[outcome];
}

struct pmemu_description sweep_models(const struct sweep *sweep)
{
	struct pmemu_description out = {};
	int used = 0;

	for (u32 models = sweep->models ?: BIT(sweep->method.model); models;
	     models &= models - 1)
		used += snprintf(out.text + used, sizeof(out.text) - used,
				 "%s%s", used ? ", " : "",
				 pmemu_model_name(__builtin_ctz(models)) ?:
					 "unknown");
	return out;
}

struct sweep_summary sweep_summarize(const struct sweep *sweep, size_t point,
				     size_t quantity)
{
	const struct sweep_point *own = &sweep->points[point];
	struct sweep_summary summary = { 0, own->nr_bad, NAN, NAN, NAN };
	double samples[SWEEP_MAX_RUNS];

	for (size_t i = 0; i < sweep->last_round; i++)
		if (own->slots[i].good)
			samples[summary.good++] =
				own->slots[i].values[quantity];
	if (summary.good) {
		summary.median = pmemu_summarize(samples, summary.good).median;
		summary.least = samples[0];
		summary.most = samples[summary.good - 1];
	}
	return summary;
}
