// SPDX-License-Identifier: GPL-2.0
/* The memories of a sweep: native, and each device with each combination of the lists. */
#include <stdlib.h>
#include <string.h>

#include "tools/lib/device/device.h"
#include "tools/pmemuctl/cli/config.h"
#include "tools/pmemuctl/sweep/sweep.h"

bool sweep_is_native(const struct sweep_memory *memory)
{
	return !(pmemu_device_settings(&memory->device) & PMEMU_COSTS);
}

/* Those with several values, or else the first with one. */
static bool is_in_label(const struct sweep_options *options,
			const struct sweep_axis *axis)
{
	const struct sweep_axis *first = NULL;

	if (axis->series.count > 1)
		return true;
	for (size_t i = NR_AXES; i--;) {
		if (options->axes[i].series.count > 1)
			return false;
		if (options->axes[i].series.count)
			first = &options->axes[i];
	}
	return axis == first;
}

static void add_to_label(struct pmemu_error *label,
			 const struct sweep_axis *axis, u32 value)
{
	/* Their units tell these two apart. */
	bool plain = axis->attr == PMEMU_DEVICE_A_READ_LATENCY_NS ||
		     axis->figures == PMEMU_READ_AND_WRITE_KBPS;

	pmemu_error_append(label, "%s%s%s%s", *label->message ? ", " : "",
			   plain ? "" : axis->name, plain ? "" : " ",
			   pmemu_figure_format(axis->attr, value).text);
}

/* Combinations are numbered as digits are, with the first axis the fastest. */
static struct sweep_memory combine(const struct sweep_options *options,
				   const struct arguments *args, size_t number)
{
	struct sweep_memory memory = { args->device, args->best_effort, "" };
	struct pmemu_device_edit edit = {};
	struct pmemu_error label = {};

	if (options->nr_devices > 1)
		pmemu_error_append(&label, "%s", args->device_name);
	for (size_t i = 0; i < NR_AXES; i++) {
		const struct sweep_axis *axis = &options->axes[i];
		u32 value;

		if (!axis->series.count)
			continue;
		value = axis->series.values[number % axis->series.count];
		number /= axis->series.count;
		edit.given |= axis->figures;
		pmemu_for_each_axis(attr)
			if (axis->figures & BIT(attr))
				pmemu_figure_set(&edit.values, attr, value);
		if (is_in_label(options, axis))
			add_to_label(&label, axis, value);
	}
	pmemu_device_apply(&memory.device, &edit);
	snprintf(memory.label, sizeof(memory.label), "%.*s",
		 (int)sizeof(memory.label) - 1,
		 *label.message ? label.message : memory.device.name);
	return memory;
}

/* They share a baseline, and so a calibration and a placement. */
static int check_same_memory(const struct sweep *sweep,
			     const struct arguments *args,
			     struct pmemu_error *err)
{
	const struct pmemu_device *first = &sweep->memories[1].device;

	if (sweep->nr_memories == 1 ||
	    (pmemu_device_same_memory(first, &args->device) &&
	     !strcmp(first->second_tier, args->device.second_tier)))
		return 0;
	return pmemu_fail(
		err, EINVAL,
		"--device: '%s' and '%s' slow different nodes or files; sweep them apart, and give both results to 'pmemuctl plot'",
		sweep->options->devices[0], args->device_name);
}

static int add_device(struct sweep *sweep, const char *name,
		      size_t nr_combinations, struct pmemu_error *err)
{
	struct arguments args = *sweep->args;

	args.device_name = name;
	args.device.kernel_time = sweep->options->kernel_time;
	args.device.no_kernel_time = sweep->options->no_kernel_time;
	if (name && complete_device(&args, err))
		return -1;
	if (check_same_memory(sweep, &args, err))
		return -1;
	pmemu_device_decide_kernel_time(
		&args.device,
		!sweep->host || pmemu_host_allows_kernel_time(sweep->host));
	for (size_t i = 0; i < nr_combinations; i++)
		sweep->memories[sweep->nr_memories++] = combine(sweep->options,
								&args, i);
	return 0;
}

int sweep_lay_out_memories(struct sweep *sweep, struct pmemu_error *err)
{
	const struct sweep_options *options = sweep->options;
	size_t nr_devices = options->nr_devices ?: 1, nr_combinations = 1;

	for (size_t i = 0; i < NR_AXES; i++)
		nr_combinations *= options->axes[i].series.count ?: 1;
	sweep->memories = calloc(1 + nr_devices * nr_combinations,
				 sizeof(*sweep->memories));
	if (!sweep->memories)
		return pmemu_fail(err, ENOMEM, "out of memory");
	strcpy(sweep->memories[sweep->nr_memories++].label, PMEMU_NATIVE_POINT);
	for (size_t i = 0; i < nr_devices; i++)
		if (add_device(sweep, options->devices[i], nr_combinations,
			       err))
			return -1;
	for (size_t i = 0; i < sweep->nr_memories; i++)
		if (!sweep_is_native(&sweep->memories[i]))
			return 0;
	return pmemu_fail(
		err, EINVAL,
		"no point has a latency or a bandwidth; give one besides 'none'");
}
