/* SPDX-License-Identifier: GPL-2.0 */
/* What the command line of sweep asks for. */
#ifndef PMEMUCTL_SWEEP_OPTIONS_H
#define PMEMUCTL_SWEEP_OPTIONS_H

#include "tools/pmemuctl/cli/command.h"
#include "tools/pmemuctl/sweep/metric.h"
#include "tools/pmemuctl/sweep/parameter.h"
#include "tools/pmemuctl/sweep/series.h"

#define SWEEP_MAX_DEVICES 64
#define SWEEP_MAX_COMMANDS 64
/* Of the devices and the lists of figures; and of those with all else, and the baselines. */
#define SWEEP_MAX_MEMORIES 256
#define SWEEP_MAX_POINTS 20000
#define SWEEP_MAX_RUNS 1000
/* A run yields its time in seconds, and then each metric. */
#define SWEEP_TIME 0
#define SWEEP_MAX_QUANTITIES (1 + PMEMU_MAX_METRICS)

/* A figure, or both bandwidths together, with the values to try. */
struct sweep_axis {
	const char *name;
	/* The first of the figures that it sets, and the mask of them all. */
	enum pmemu_device_attr attr;
	u32 figures;
	struct pmemu_series series;
};

/* Those of a device, and the one for both bandwidths. */
#define NR_AXES (1 PMEMU_DEVICE_AXES(PMEMU_ROW_COUNT))

struct sweep_command {
	char name[PMEMU_NAME_MAX + 1];
	const char *script;
};

struct sweep_output {
	bool wanted;
	/* NULL for standard output. */
	const char *path;
};

struct sweep_options {
	const char *devices[SWEEP_MAX_DEVICES];
	size_t nr_devices;
	struct sweep_axis axes[NR_AXES];
	struct sweep_parameter parameters[PMEMU_MAX_PARAMETERS];
	size_t nr_parameters;
	/* With none, the operands are the command. */
	struct sweep_command commands[SWEEP_MAX_COMMANDS];
	size_t nr_commands;
	struct pmemu_metric metrics[PMEMU_MAX_METRICS];
	size_t nr_metrics;

	/* They differ only for a precision, which is a share of the mean. */
	u32 runs, max_runs;
	double precision;
	u32 warmup;
	u64 timeout_ns;
	const char *prepare, *cleanup;
	const char *keep_output;

	struct sweep_output csv, json;
	const char *plot, *plot_only;
	bool resume, dry_run;
	/* As typed, before any default. */
	bool kernel_time, no_kernel_time;
	bool slurm;
	/* Ends with NULL, or is NULL. */
	char **sbatch;
};

const char *sweep_quantity_name(const struct sweep_options *options,
				size_t quantity);

/* check.c: refuses what does not go together, and fills in the defaults. */
int sweep_check_options(struct sweep_options *options,
			const struct arguments *args, struct pmemu_error *err);
/* Whether the results would have such a column, other than a parameter's in another case. */
bool sweep_has_column(const struct sweep_options *options, const char *name);
struct sweep_axis *sweep_axis_of(struct sweep_options *options, u32 figures);

/* main.c. @host is NULL for a dry run, and for the submitter of Slurm's jobs. */
int sweep_main(const struct pmemu_host *host, const struct arguments *args,
	       const struct sweep_options *options, struct pmemu_error *err);

/* spool.c. Whether we are a task of a job array that a sweep has submitted. */
bool sweep_is_task(void);

#endif
