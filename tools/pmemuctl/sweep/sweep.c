// SPDX-License-Identifier: GPL-2.0
/* The command line of sweep. */
#include <stdlib.h>
#include <string.h>
#include <wordexp.h>

#include "tools/lib/base/text.h"
#include "tools/lib/base/text_file.h"
#include "tools/pmemuctl/sweep/options.h"
#include "tools/pmemuctl/target/pmdk.h"
#include "tools/pmemuctl/target/settle.h"

#define LEAST_TIMEOUT_NS 1000000
#define UNUSED __attribute__((unused))

#define AXIS(number, id, member, kind, column, words, ...) \
	{ .name = words, .attr = number, .figures = BIT(number) },

/* clang-format off */
static struct sweep_options own = {
	.axes = {
		PMEMU_DEVICE_LATENCIES(AXIS)
		{ .name = "bandwidth", .attr = PMEMU_DEVICE_A_READ_KBPS,
		  .figures = PMEMU_READ_AND_WRITE_KBPS },
		PMEMU_DEVICE_BANDWIDTHS(AXIS)
		PMEMU_DEVICE_REFINEMENTS(AXIS)
		PMEMU_DEVICE_FRACTIONS(AXIS)
	},
};
/* clang-format on */

static int read_axis(struct sweep_axis *axis, const char *value,
		     struct pmemu_error *err)
{
	if (axis->series.count)
		return pmemu_fail(err, EINVAL,
				  "the %s is given twice; give one list",
				  axis->name);
	return pmemu_series_parse(axis->attr, value, &axis->series, err);
}

static int apply_list(struct arguments *args UNUSED,
		      enum pmemu_device_attr attr, const char *value,
		      struct pmemu_error *err)
{
	return read_axis(sweep_axis_of(&own, BIT(attr)), value, err);
}

#define OPTION(number, id, member, kind, column, words, key, option, example, \
	       one_help, list_help)                                           \
	[number] = { .name = option,                                          \
		     .value = "LIST",                                         \
		     .help = list_help,                                       \
		     .attr = number,                                          \
		     .apply_field = apply_list },

static const struct cli_option list_options[] = { PMEMU_DEVICE_AXES(OPTION) };

static const struct cli_option option_latencies = {
	.name = "latency",
	.value = "LIST",
	.help = "read latencies: 150ns,300ns or 200ns..1us:200ns",
	.attr = PMEMU_DEVICE_A_READ_LATENCY_NS,
	.apply_field = apply_list,
};

static int apply_bandwidths(struct arguments *args UNUSED, const char *value,
			    struct pmemu_error *err)
{
	return read_axis(sweep_axis_of(&own, PMEMU_READ_AND_WRITE_KBPS), value,
			 err);
}

static const struct cli_option option_bandwidths = {
	.name = "bandwidth",
	.value = "LIST",
	.help = "limits on reads and on writes: 1GB/s..8GB/s:x2",
	.apply = apply_bandwidths,
};

static const struct cli_option option_runs = {
	.name = "runs",
	.value = "N",
	.help = "runs of each point; by default 5",
	.own_count = &own.runs,
	.most = SWEEP_MAX_RUNS,
};

static int apply_precision(struct arguments *args UNUSED, const char *value,
			   struct pmemu_error *err)
{
	double pct;

	if (pmemu_parse_percentage(value, &pct, err))
		return -1;
	if (!pct || !strchr(value, '%'))
		return pmemu_fail(
			err, EINVAL,
			"'%s' is not a percentage above 0; write it as in 2%%",
			value);
	own.precision = pct / 100;
	return 0;
}

static const struct cli_option option_precision = {
	.name = "precision",
	.value = "P%",
	.help = "repeat until each mean's 95% interval is this near it",
	.apply = apply_precision,
};

static const struct cli_option option_max_runs = {
	.name = "max-runs",
	.value = "N",
	.help = "the limit for --precision; by default 100",
	.own_count = &own.max_runs,
	.least = 2,
	.most = SWEEP_MAX_RUNS,
};

static int apply_warmup(struct arguments *args UNUSED, const char *value,
			struct pmemu_error *err)
{
	u64 count;

	if (pmemu_parse_count(value, 0, SWEEP_MAX_RUNS, &count, err))
		return -1;
	own.warmup = count;
	return 0;
}

static const struct cli_option option_warmup = {
	.name = "warmup",
	.value = "N",
	.help = "runs of each point that come first and do not count",
	.apply = apply_warmup,
};

static int apply_timeout(struct arguments *args UNUSED, const char *value,
			 struct pmemu_error *err)
{
	return parse_interval(value, LEAST_TIMEOUT_NS, &own.timeout_ns, err);
}

static const struct cli_option option_timeout = {
	.name = "timeout",
	.value = "T",
	.help = "kill a run that takes longer, such as 600s",
	.apply = apply_timeout,
};

static int apply_devices(struct arguments *args UNUSED, const char *value,
			 struct pmemu_error *err)
{
	/* The names point into it. */
	static char *names;
	char *rest = names = strdup(value);

	while (rest) {
		const char *name = pmemu_trim(strsep(&rest, ","));

		if (!*name)
			return pmemu_fail(err, EINVAL,
					  "a device's name is empty");
		if (own.nr_devices == SWEEP_MAX_DEVICES)
			return pmemu_fail(err, E2BIG, "give at most %d devices",
					  SWEEP_MAX_DEVICES);
		for (size_t i = 0; i < own.nr_devices; i++)
			if (!strcasecmp(name, own.devices[i]))
				return pmemu_fail(
					err, EINVAL,
					"'%s' is in the list twice; give it once",
					name);
		own.devices[own.nr_devices++] = name;
	}
	return names ? 0 : pmemu_fail(err, ENOMEM, "out of memory");
}

static const struct cli_option option_devices = {
	.name = "device",
	.value = "LIST",
	.help = "of those that 'devices' lists: cxl-a,cxl-d",
	.apply = apply_devices,
};

static int check_new_column(const char *name, struct pmemu_error *err)
{
	if (!sweep_has_column(&own, name))
		return 0;
	return pmemu_fail(
		err, EEXIST,
		"the results have a column '%s' already; choose another name",
		name);
}

static int apply_parameter(struct arguments *args UNUSED, const char *value,
			   struct pmemu_error *err)
{
	struct sweep_parameter *parameter = &own.parameters[own.nr_parameters];

	if (own.nr_parameters == PMEMU_MAX_PARAMETERS)
		return pmemu_fail(err, E2BIG, "give at most %d parameters",
				  PMEMU_MAX_PARAMETERS);
	if (sweep_parameter_parse(value, parameter, err) ||
	    check_new_column(parameter->name, err))
		return -1;
	own.nr_parameters++;
	return 0;
}

static const struct cli_option option_parameter = {
	.name = "parameter",
	.value = "NAME=LIST",
	.help = "values for {NAME}: threads=1,2,4 or 1..8; repeatable",
	.apply = apply_parameter,
	.repeatable = true,
};

static int apply_command(struct arguments *args UNUSED, const char *value,
			 struct pmemu_error *err)
{
	struct sweep_command *command = &own.commands[own.nr_commands];
	const char *equals = strchr(value, '='), *name;

	if (own.nr_commands == SWEEP_MAX_COMMANDS)
		return pmemu_fail(err, E2BIG, "give at most %d commands",
				  SWEEP_MAX_COMMANDS);
	if (!equals || !equals[1])
		return pmemu_fail(
			err, EINVAL,
			"'%s' is not NAME=COMMAND; write it as in sort='sort big.txt'",
			value);
	name = strndupa(value, equals - value);
	if (pmemu_text_check_name(name, PMEMU_NAME_MAX, err))
		return pmemu_error_prefix(err, "its name: ");
	for (size_t i = 0; i < own.nr_commands; i++)
		if (!strcmp(name, own.commands[i].name))
			return pmemu_fail(
				err, EEXIST,
				"two commands are named '%s'; rename one",
				name);
	strcpy(command->name, name);
	command->script = equals + 1;
	own.nr_commands++;
	return 0;
}

static const struct cli_option option_command = {
	.name = "command",
	.replaces_operands = true,
	.value = "NAME=CMD",
	.help = "one of several shell commands to compare; repeatable",
	.apply = apply_command,
	.repeatable = true,
};

static int apply_metric(struct arguments *args UNUSED, const char *value,
			struct pmemu_error *err)
{
	struct pmemu_metric *metric = &own.metrics[own.nr_metrics];

	if (own.nr_metrics == PMEMU_MAX_METRICS)
		return pmemu_fail(err, E2BIG, "give at most %d metrics",
				  PMEMU_MAX_METRICS);
	if (pmemu_metric_parse(value, metric, err))
		return -1;
	if (check_new_column(metric->name, err))
		return -1;
	own.nr_metrics++;
	return 0;
}

static const struct cli_option option_metric = {
	.name = "metric",
	.value = "NAME=REGEX",
	.help = "a figure in the command's output; repeatable",
	.apply = apply_metric,
	.repeatable = true,
};

static const struct cli_option option_prepare = {
	.name = "prepare",
	.value = "CMD",
	.help = "a shell command to run, unslowed, before each run",
	.own_text = &own.prepare,
};

static const struct cli_option option_cleanup = {
	.name = "cleanup",
	.value = "CMD",
	.help = "the same, after each run",
	.own_text = &own.cleanup,
};

static const struct cli_option option_keep_output = {
	.name = "keep-output",
	.value = "DIR",
	.help = "save what each run prints in this folder",
	.own_text = &own.keep_output,
};

static int want(struct sweep_output *output, const char *path,
		struct pmemu_error *err)
{
	if (path && !*path)
		return pmemu_fail(err, EINVAL, "the file's name is empty");
	output->wanted = true;
	output->path = path && strcmp(path, "-") ? path : NULL;
	return 0;
}

static int apply_csv(struct arguments *args UNUSED, const char *value,
		     struct pmemu_error *err)
{
	return want(&own.csv, value, err);
}

static const struct cli_option option_csv = {
	.name = "csv",
	.value = "FILE",
	.help = "write a row for each run, here or to standard output",
	.apply = apply_csv,
	.optional = true,
};

static int apply_json(struct arguments *args UNUSED, const char *value,
		      struct pmemu_error *err)
{
	return want(&own.json, value, err);
}

static const struct cli_option option_json_file = {
	.name = "json",
	.value = "FILE",
	.help = "write the runs and their medians as JSON, likewise",
	.apply = apply_json,
	.optional = true,
};

static const struct cli_option option_plot = {
	.name = "plot",
	.value = "FILE",
	.help = "draw the figure with gnuplot: .svg, .png or .pdf",
	.own_text = &own.plot,
};

static const struct cli_option option_plot_only = {
	.name = "plot-only",
	.value = "NAME",
	.help = "draw just this metric, or time_s",
	.own_text = &own.plot_only,
};

static const struct cli_option option_resume = {
	.name = "resume",
	.help = "go on from the runs in the --csv or --json file",
	.own_flag = &own.resume,
};

static const struct cli_option option_dry_run = {
	.name = "dry-run",
	.help = "list the runs, and make none",
	.own_flag = &own.dry_run,
};

static const struct cli_option option_slurm = {
	.name = "slurm",
	.help = "make the runs in a job array, and wait for it",
	.own_flag = &own.slurm,
};

static int apply_sbatch(struct arguments *args UNUSED, const char *value,
			struct pmemu_error *err)
{
	static wordexp_t words;

	if (wordexp(value, &words, WRDE_NOCMD | (own.sbatch ? WRDE_APPEND : 0)))
		return pmemu_fail(
			err, EINVAL,
			"'%s' is not a list of options as a shell takes them; quote what has a ( | or & in it",
			value);
	own.sbatch = words.we_wordv;
	return 0;
}

static const struct cli_option option_sbatch = {
	.name = "sbatch",
	.value = "OPTIONS",
	.help = "your own, for that: '-p batch -t 30'; repeatable",
	.apply = apply_sbatch,
	.repeatable = true,
};

static int check_sweep(const struct arguments *args, struct pmemu_error *err)
{
	return sweep_check_options(&own, args, err);
}

static bool is_offline(void)
{
	return own.dry_run || (own.slurm && !sweep_is_task());
}

static int run_offline(const struct arguments *args, struct pmemu_error *err)
{
	return sweep_main(NULL, args, &own, err);
}

static int run(const struct pmemu_host *host, const struct arguments *args,
	       struct pmemu_error *err)
{
	return sweep_main(host, args, &own, err);
}

#define LIST_OPTION(number, ...) , &list_options[number]
#define LIST_OPTIONS                                                    \
	&option_latencies PMEMU_DEVICE_LATENCIES(LIST_OPTION),          \
		&option_bandwidths PMEMU_DEVICE_BANDWIDTHS(LIST_OPTION) \
			PMEMU_DEVICE_REFINEMENTS(LIST_OPTION)           \
				PMEMU_DEVICE_FRACTIONS(LIST_OPTION)

static const struct cli_option *const options[] = {
	&option_devices,
	LIST_OPTIONS,
	&option_parameter,
	&option_command,
	&option_runs,
	&option_precision,
	&option_max_runs,
	&option_warmup,
	&option_timeout,
	&option_metric,
	&option_prepare,
	&option_cleanup,
	&option_keep_output,
	&option_pid,
	&option_cgroup,
	&option_unit,
	&option_csv,
	&option_json_file,
	&option_resume,
	&option_plot,
	&option_plot_only,
	&option_dry_run,
	&option_slurm,
	&option_sbatch,
	SCOPE_OPTIONS_BUT_DEVICE,
	CALIBRATION_OPTIONS,
	&option_model,
	&option_paused,
	&option_pmdk,
	&option_no_settle,
	NULL,
};

const struct command sweep_command = {
	.name = "sweep",
	.summary = "Time commands on several devices, and plot that",
	.usage =
		"[--device LIST] [--latency LIST] [OPTION...] {--command NAME=CMD... | -- COMMAND [ARGUMENT...]}",
	.details =
		"Every combination of the lists is run in turn with a native baseline. With\n"
		"--pid, --cgroup or --unit that server is slowed, and COMMAND is its unslowed\n"
		"client. The status is 1 if a run failed or was degraded; such a run is marked\n"
		"and left out of the statistics.\n",
	.options = options,
	.operands = OPERANDS_LAST,
	.starts_targets = true,
	.check = check_sweep,
	.run = run,
	.run_offline = run_offline,
	.is_offline = is_offline,
};
