// SPDX-License-Identifier: GPL-2.0
/* Which options of sweep go together. */
#include <string.h>

#include "tools/lib/results/results.h"
#include "tools/pmemuctl/cli/gnuplot.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/sweep/options.h"
#include "tools/pmemuctl/target/target.h"

#define DEFAULT_RUNS 5
#define DEFAULT_MAX_RUNS 100

const char *sweep_quantity_name(const struct sweep_options *options,
				size_t quantity)
{
	return quantity == SWEEP_TIME ? PMEMU_TIME_NAME :
					options->metrics[quantity - 1].name;
}

static bool names_a_quantity(const struct sweep_options *options,
			     const char *name)
{
	for (size_t i = 0; i <= options->nr_metrics; i++)
		if (!strcmp(name, sweep_quantity_name(options, i)))
			return true;
	return false;
}

bool sweep_has_column(const struct sweep_options *options, const char *name)
{
	const struct pmemu_columns columns = pmemu_columns_list(NULL, NULL);
	const struct pmemu_column *own = pmemu_columns_find(&columns, name);

	for (size_t i = 0; i < options->nr_parameters; i++)
		if (!strcmp(name, options->parameters[i].name))
			return true;
	return (own && !strcmp(name, own->name)) ||
	       names_a_quantity(options, name);
}

struct sweep_axis *sweep_axis_of(struct sweep_options *options, u32 figures)
{
	struct sweep_axis *axis = options->axes;

	while (axis->figures != figures)
		axis++;
	return axis;
}

static size_t count_of(struct sweep_options *options, u32 figures)
{
	return sweep_axis_of(options, figures)->series.count;
}

static bool lists_a_cost(const struct sweep_options *options)
{
	for (size_t i = 0; i < NR_AXES; i++)
		if (options->axes[i].series.count &&
		    options->axes[i].figures & PMEMU_COSTS)
			return true;
	return false;
}

static int check_axes(struct sweep_options *options,
		      const struct arguments *args, struct pmemu_error *err)
{
	if (!lists_a_cost(options) && !options->nr_devices)
		return pmemu_fail(
			err, EINVAL,
			"there is nothing to sweep; give a list of latencies or bandwidths, as in --latency 150ns,300ns,1us, or a --device");
	if (count_of(options, PMEMU_READ_AND_WRITE_KBPS) &&
	    count_of(options, BIT(PMEMU_DEVICE_A_READ_KBPS)) +
		    count_of(options, BIT(PMEMU_DEVICE_A_WRITE_KBPS)))
		return pmemu_fail(
			err, EINVAL,
			"--bandwidth sets both limits; give --read-bandwidth and --write-bandwidth to sweep them apart");
	if (count_of(options, BIT(PMEMU_DEVICE_A_SLOW_BP)) &&
	    pmemu_device_names_memory(&args->device))
		return pmemu_fail(
			err, EINVAL,
			"--slow-fraction is a share of all memory, and cannot go with a slow node or path; give only one");
	return 0;
}

static int check_size(const struct sweep_options *options,
		      struct pmemu_error *err)
{
	double points = options->nr_devices ?: 1;

	for (size_t i = 0; i < NR_AXES; i++)
		points *= options->axes[i].series.count ?: 1;
	if (points > SWEEP_MAX_MEMORIES)
		return pmemu_fail(
			err, E2BIG,
			"the lists make %.0f combinations, and the limit is %d; shorten them",
			points, SWEEP_MAX_MEMORIES);
	points = (1 + points) * (options->nr_commands ?: 1);
	for (size_t i = 0; i < options->nr_parameters; i++)
		points *= options->parameters[i].count;
	if (points > SWEEP_MAX_POINTS)
		return pmemu_fail(
			err, E2BIG,
			"with the parameters and commands that makes %g points, and the limit is %d; shorten the lists",
			points, SWEEP_MAX_POINTS);
	return 0;
}

static int check_runs(struct sweep_options *options, struct pmemu_error *err)
{
	if (options->precision && options->runs)
		return pmemu_fail(
			err, EINVAL,
			"--runs is exact, and --precision repeats as often as need be; give one, and --max-runs for a limit");
	if (options->max_runs && !options->precision)
		return pmemu_fail(
			err, EINVAL,
			"--max-runs needs --precision; else give --runs");
	if (options->precision)
		options->max_runs = options->max_runs ?: DEFAULT_MAX_RUNS;
	if (options->precision && options->max_runs < DEFAULT_RUNS)
		options->runs = options->max_runs;
	options->runs = options->runs ?: DEFAULT_RUNS;
	options->max_runs = options->max_runs ?: options->runs;
	return 0;
}

static int check_outputs(const struct sweep_options *options,
			 struct pmemu_error *err)
{
	bool has_file = options->csv.path || options->json.path;

	if (options->csv.wanted && options->json.wanted && !has_file)
		return pmemu_fail(
			err, EINVAL,
			"--csv and --json cannot both have standard output; give one of them a file");
	if ((options->resume || options->slurm) && !has_file)
		return pmemu_fail(err, EINVAL,
				  "--%s needs --csv FILE or --json FILE",
				  options->resume ? "resume" : "slurm");
	if (options->plot_only && !options->plot)
		return pmemu_fail(err, EINVAL, "--plot-only needs --plot FILE");
	if (options->plot_only &&
	    !names_a_quantity(options, options->plot_only))
		return pmemu_fail(
			err, EINVAL,
			"--plot-only: '%s' is neither time_s nor the name of a --metric",
			options->plot_only);
	return options->plot ? gnuplot_check_name(options->plot, err) : 0;
}

static int check_slurm(const struct sweep_options *options,
		       const struct arguments *args, struct pmemu_error *err)
{
	if (options->sbatch && !options->slurm)
		return pmemu_fail(err, EINVAL, "--sbatch needs --slurm");
	if (options->slurm && args->nr_selectors)
		return pmemu_fail(
			err, EINVAL,
			"a server is on one machine, and --slurm runs on any; start it within the command");
	if (options->slurm && options->precision)
		return pmemu_fail(
			err, EINVAL,
			"a job array has a fixed size, so --slurm needs --runs and not --precision; a higher --runs with --resume adds rounds");
	return 0;
}

static bool is_used(const struct sweep_options *options, char *const *words,
		    const char *name)
{
	bool found = sweep_has_place_for(options->prepare ?: "", name) ||
		     sweep_has_place_for(options->cleanup ?: "", name);

	for (size_t i = 0; i < options->nr_commands; i++)
		found |= sweep_has_place_for(options->commands[i].script, name);
	for (; *words; words++)
		found |= sweep_has_place_for(*words, name);
	return found;
}

static int check_commands(const struct sweep_options *options,
			  const struct arguments *args, struct pmemu_error *err)
{
	if (options->nr_commands && *args->operands)
		return pmemu_fail(
			err, EINVAL,
			"'%s' comes beside --command; give each command as --command NAME='COMMAND LINE', in quotes",
			*args->operands);
	if (!options->nr_commands && require_command(args, err))
		return -1;
	for (size_t i = 0; i < options->nr_parameters; i++)
		if (!is_used(options, args->operands,
			     options->parameters[i].name))
			complain(
				"warning: no command has {%s}, so its values change nothing",
				options->parameters[i].name);
	return 0;
}

int sweep_check_options(struct sweep_options *options,
			const struct arguments *args, struct pmemu_error *err)
{
	options->kernel_time = args->device.kernel_time;
	options->no_kernel_time = args->device.no_kernel_time;
	if (check_axes(options, args, err) || check_size(options, err) ||
	    check_kernel_time(args, err) || check_runs(options, err) ||
	    check_outputs(options, err) || check_slurm(options, args, err))
		return -1;
	if (args->nr_selectors &&
	    require_one_selector(args, "--pid, --cgroup and --unit", err))
		return -1;
	return check_commands(options, args, err);
}
