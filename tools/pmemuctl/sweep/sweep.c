// SPDX-License-Identifier: GPL-2.0
/* The command line of sweep. */
#include "tools/pmemuctl/sweep/sweep.h"

#include <string.h>

#include "tools/pmemuctl/cli/gnuplot.h"
#include "tools/pmemuctl/target/pmdk.h"
#include "tools/pmemuctl/target/settle.h"
#include "tools/pmemuctl/target/target.h"

#define DEFAULT_RUNS 5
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
	.runs = DEFAULT_RUNS,
};
/* clang-format on */

static struct sweep_axis *axis_of(u32 figures)
{
	struct sweep_axis *axis = own.axes;

	while (axis->figures != figures)
		axis++;
	return axis;
}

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
	return read_axis(axis_of(BIT(attr)), value, err);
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
	return read_axis(axis_of(PMEMU_READ_AND_WRITE_KBPS), value, err);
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

static bool names_a_quantity(const char *name)
{
	for (size_t i = 0; i <= own.nr_metrics; i++)
		if (!strcmp(name, sweep_quantity_name(&own, i)))
			return true;
	return false;
}

static int apply_metric(struct arguments *args UNUSED, const char *value,
			struct pmemu_error *err)
{
	struct pmemu_metric *metric = &own.metrics[own.nr_metrics];

	if (own.nr_metrics == SWEEP_MAX_METRICS)
		return pmemu_fail(err, E2BIG, "give at most %d metrics",
				  SWEEP_MAX_METRICS);
	if (pmemu_metric_parse(value, metric, err))
		return -1;
	if (names_a_quantity(metric->name) ||
	    sweep_csv_has_column(metric->name))
		return pmemu_fail(
			err, EEXIST,
			"the results have a column '%s' already; choose another name",
			metric->name);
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

static bool lists_a_cost(void)
{
	for (size_t i = 0; i < NR_AXES; i++)
		if (own.axes[i].series.count &&
		    own.axes[i].figures & PMEMU_COSTS)
			return true;
	return false;
}

static int check_axes(const struct arguments *args, struct pmemu_error *err)
{
	size_t points = 1;

	if (!lists_a_cost() && !args->device_name)
		return pmemu_fail(
			err, EINVAL,
			"there is nothing to sweep; give a list of latencies or bandwidths, as in --latency 150ns,300ns,1us, or a --device");
	if (axis_of(PMEMU_READ_AND_WRITE_KBPS)->series.count &&
	    axis_of(BIT(PMEMU_DEVICE_A_READ_KBPS))->series.count +
		    axis_of(BIT(PMEMU_DEVICE_A_WRITE_KBPS))->series.count)
		return pmemu_fail(
			err, EINVAL,
			"--bandwidth sets both limits; give --read-bandwidth and --write-bandwidth to sweep them apart");
	if (axis_of(BIT(PMEMU_DEVICE_A_SLOW_BP))->series.count &&
	    pmemu_device_names_memory(&args->device))
		return pmemu_fail(
			err, EINVAL,
			"--slow-fraction is a share of all memory, and cannot go with a slow node or path; give only one");
	for (size_t i = 0; i < NR_AXES; i++)
		points *= own.axes[i].series.count ?: 1;
	if (points > SWEEP_MAX_POINTS)
		return pmemu_fail(
			err, E2BIG,
			"the lists make %zu combinations, and the limit is %d; shorten them",
			points, SWEEP_MAX_POINTS);
	return 0;
}

static int check_outputs(struct pmemu_error *err)
{
	if (own.csv.wanted && own.json.wanted && !own.csv.path &&
	    !own.json.path)
		return pmemu_fail(
			err, EINVAL,
			"--csv and --json cannot both have standard output; give one of them a file");
	if (own.resume && !own.csv.path && !own.json.path)
		return pmemu_fail(err, EINVAL,
				  "--resume needs --csv FILE or --json FILE");
	if (own.plot_only && !own.plot)
		return pmemu_fail(err, EINVAL, "--plot-only needs --plot FILE");
	if (own.plot_only && !names_a_quantity(own.plot_only))
		return pmemu_fail(
			err, EINVAL,
			"--plot-only: '%s' is neither time_s nor the name of a --metric",
			own.plot_only);
	return own.plot ? gnuplot_check_name(own.plot, err) : 0;
}

static int check_sweep(const struct arguments *args, struct pmemu_error *err)
{
	own.kernel_time_given = args->device.kernel_time ||
				args->device.no_kernel_time;
	if (check_axes(args, err) || check_kernel_time(args, err) ||
	    check_outputs(err))
		return -1;
	if (args->nr_selectors &&
	    require_one_selector(args, "--pid, --cgroup and --unit", err))
		return -1;
	return require_command(args, err);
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
	LIST_OPTIONS,
	&option_runs,
	&option_metric,
	&option_prepare,
	&option_pid,
	&option_cgroup,
	&option_unit,
	&option_csv,
	&option_json_file,
	&option_resume,
	&option_plot,
	&option_plot_only,
	SCOPE_OPTIONS,
	CALIBRATION_OPTIONS,
	&option_model,
	&option_paused,
	&option_pmdk,
	&option_no_settle,
	NULL,
};

const struct command sweep_command = {
	.name = "sweep",
	.summary = "Time a command at each of several latencies, and plot that",
	.usage = "[--latency LIST] [OPTION...] -- COMMAND [ARGUMENT...]",
	.details =
		"Every combination of the lists is run in turn with a native baseline. With\n"
		"--pid, --cgroup or --unit that server is slowed, and COMMAND is its unslowed\n"
		"client. The status is 1 if a run failed or was degraded; such a run is marked\n"
		"and left out of the medians.\n",
	.options = options,
	.operands = OPERANDS_LAST,
	.starts_targets = true,
	.check = check_sweep,
	.run = run,
};
