// SPDX-License-Identifier: GPL-2.0
/* The options that describe the memory to imitate, and the machine's own. */
#include "tools/lib/device/device.h"
#include "tools/pmemuctl/cli/options.h"

static int apply_device(struct arguments *args, const char *value,
			struct pmemu_error *err)
{
	if (!*value)
		return pmemu_fail(err, EINVAL, "the device's name is empty");
	args->device_name = value;
	return 0;
}

const struct cli_option option_device = {
	.name = "device",
	.value = "NAME",
	.help = "one that 'devices' lists; other options override it",
	.apply = apply_device,
};

static int apply_setting(struct arguments *args, enum pmemu_device_attr attr,
			 const char *value, struct pmemu_error *err)
{
	if (args->given & ~args->implied & BIT(attr))
		return pmemu_fail(err, EINVAL,
				  "the %s is given twice; give it once",
				  pmemu_setting_name(attr));
	args->given |= BIT(attr);
	args->implied &= ~BIT(attr);
	return pmemu_setting_parse(&args->device, attr, value, err);
}

#define AS_LATENCY(member) .value = "T"
#define AS_BANDWIDTH(member) .value = "B"
#define AS_SIZE(member) .value = "SIZE"
#define AS_FRACTION(member) .value = "P%"
#define AS_NODE(member) .value = "NODES"
#define AS_NODES(member) .value = NULL
#define AS_PATH(member) .value = "PATH"
#define AS_STRING(member) .value = "NAME"
#define AS_FLAG(member) OPTION_FLAG(device.member)
#define AS_CURVES(member) .value = NULL
#define OPTION(number, id, member, kind, column, words, key, option, example, \
	       text, ...)                                                     \
	[number] = { .name = option,                                          \
		     .help = text,                                            \
		     .attr = number,                                          \
		     .apply_field = apply_setting,                            \
		     AS_##kind(member) },

const struct cli_option field_options[] = { PMEMU_DEVICE_FIELDS(OPTION) };

const struct cli_option option_latency = {
	.name = "latency",
	.value = "T",
	.help = "the total read latency, such as 300ns or 0.3us",
	.attr = PMEMU_DEVICE_A_READ_LATENCY_NS,
	.apply_field = apply_setting,
};

static int apply_bandwidth(struct arguments *args, const char *value,
			   struct pmemu_error *err)
{
	u32 kbps;

	if (pmemu_figure_parse(PMEMU_DEVICE_A_READ_KBPS, value, &kbps, err))
		return -1;
	pmemu_for_each_figure(attr) {
		if (!(PMEMU_READ_AND_WRITE_KBPS & ~args->given & BIT(attr)))
			continue;
		pmemu_figure_set(&args->device, attr, kbps);
		args->given |= BIT(attr);
		args->implied |= BIT(attr);
	}
	return 0;
}

const struct cli_option option_bandwidth = {
	.name = "bandwidth",
	.value = "B",
	.help = "a limit on reads and one on writes, such as 6.6GB/s",
	.apply = apply_bandwidth,
};

const struct cli_option option_no_kernel_time = {
	.name = "no-kernel-time",
	.help = "charge only stalls in user mode",
	OPTION_FLAG(device.no_kernel_time),
};

const struct cli_option option_best_effort = {
	.name = "best-effort",
	.help = "leave out what this machine cannot honour",
	OPTION_FLAG(best_effort),
};

static int apply_parallelism(struct arguments *args, const char *value,
			     struct pmemu_error *err)
{
	return pmemu_parse_parallelism(value, &args->overrides.parallelism_pct,
				       err);
}

const struct cli_option option_parallelism = {
	.name = "parallelism",
	.value = "N",
	.help = "misses in flight at once, for a coarse model",
	.apply = apply_parallelism,
};

static int apply_dram_latency(struct arguments *args, const char *value,
			      struct pmemu_error *err)
{
	return pmemu_parse_latency_ps(value, &args->overrides.dram_latency_ps,
				      err);
}

const struct cli_option option_dram_latency = {
	.name = "dram-latency",
	.value = "T",
	.help = "DRAM's latency, in place of the calibrated one",
	.apply = apply_dram_latency,
};

static int apply_stall_per_miss(struct arguments *args, const char *value,
				struct pmemu_error *err)
{
	return pmemu_parse_latency_ps(value, &args->overrides.stall_per_miss_ps,
				      err);
}

const struct cli_option option_stall_per_miss = {
	.name = "stall-per-miss",
	.value = "T",
	.help = "the part of DRAM's latency that counts as a stall",
	.apply = apply_stall_per_miss,
};

static int apply_model(struct arguments *args, const char *value,
		       struct pmemu_error *err)
{
	return pmemu_parse_model(value, &args->model, err);
}

const struct cli_option option_model = {
	.name = "model",
	.value = "M",
	.help = "the delay model; by default unified",
	.apply = apply_model,
};

struct pmemu_device_edit device_edit(const struct arguments *args)
{
	return (struct pmemu_device_edit){
		.values = args->device,
		.given = args->given | pmemu_device_settings(&args->device),
	};
}

int check_kernel_time(const struct arguments *args, struct pmemu_error *err)
{
	if (args->device.kernel_time && args->device.no_kernel_time)
		return pmemu_fail(
			err, EINVAL,
			"give only one of --kernel-time and --no-kernel-time");
	return 0;
}

int require_device(const struct arguments *args, struct pmemu_error *err)
{
	bool has_figure = pmemu_device_settings(&args->device) & PMEMU_COSTS;

	if (check_kernel_time(args, err))
		return -1;
	/* The config file is read later, and prepare_request() checks again. */
	if (!has_figure && args->device_name)
		return 0;
	if (!has_figure)
		return pmemu_fail(
			err, EINVAL,
			"--latency is missing; give the memory's total read latency, as in --latency 300ns, another latency or bandwidth, or a --device");
	return pmemu_device_check(&args->device,
				  args->overrides.dram_latency_ps, err);
}
