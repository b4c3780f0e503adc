// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/results/columns.h"

#include <stdio.h>
#include <strings.h>

#include "tools/lib/device/setting.h"

/* The metrics follow the time, the parameters their names, and neither is numbered. */
#define TIME_COLUMN 9
#define LAST_COLUMN_OF_0_1_0 29
#define FIRST_IDENTITY_COLUMN 35
#define FIRST_SHARE_COLUMN 44
#define PARAMETERS_COLUMN 49
#define NR_NUMBERS \
	(PMEMU_MAX_COLUMNS - PMEMU_MAX_METRICS - PMEMU_MAX_PARAMETERS)

/* Figures and accounts have their numbers in their rows. A new column goes last. */
static const struct pmemu_column own_columns[NR_NUMBERS] = {
	[1] = { "point", PMEMU_CELL_TEXT },
	{ "round", PMEMU_CELL_COUNT },
	{ "status", PMEMU_CELL_TEXT },
	[TIME_COLUMN] = { "time_s", PMEMU_CELL_TIME },
	{ "delay_ns", PMEMU_CELL_COUNT },
	{ "exit_status", PMEMU_CELL_COUNT },
	{ "reason", PMEMU_CELL_TEXT },
	{ "device", PMEMU_CELL_TEXT },
	{ "slow_memory", PMEMU_CELL_TEXT },
	{ "kernel_time", PMEMU_CELL_FLAG },
	{ "left_out", PMEMU_CELL_FIGURE_NAMES },
	{ "model", PMEMU_CELL_TEXT },
	{ "coarse", PMEMU_CELL_FLAG },
	{ "backend", PMEMU_CELL_TEXT },
	{ "kernel_share", PMEMU_CELL_SHARE },
	{ "warnings", PMEMU_CELL_SENTENCES },
	{ "dram_latency_ns", PMEMU_CELL_REAL },
	{ "stall_per_miss_ns", PMEMU_CELL_REAL },
	{ "calibration", PMEMU_CELL_TEXT },
	{ "host", PMEMU_CELL_TEXT },
	{ "cpu", PMEMU_CELL_TEXT },
	{ "kernel", PMEMU_CELL_TEXT },
	{ "version", PMEMU_CELL_TEXT },
	[LAST_COLUMN_OF_0_1_0] = { "started", PMEMU_CELL_TEXT },
	{ "notes", PMEMU_CELL_SENTENCES },
	{ "placement", PMEMU_CELL_TEXT },
	{ "epoch_min_ns", PMEMU_CELL_COUNT },
	{ "epoch_max_ns", PMEMU_CELL_COUNT },
	[FIRST_IDENTITY_COLUMN] = { "sweep_command", PMEMU_CELL_TEXT },
	{ "sweep_options", PMEMU_CELL_TEXT },
	{ "sweep_lists", PMEMU_CELL_TEXT },
	{ "signals", PMEMU_CELL_TEXT },
	{ "constants", PMEMU_CELL_TEXT },
	{ "curve_points", PMEMU_CELL_TEXT },
	[FIRST_SHARE_COLUMN] = { "slow_share_pct", PMEMU_CELL_REAL },
	{ "delay_error_pct", PMEMU_CELL_REAL },
	{ "cpu_brand", PMEMU_CELL_TEXT },
	{ "point_number", PMEMU_CELL_COUNT },
	{ "command_name", PMEMU_CELL_TEXT },
	[PARAMETERS_COLUMN] = { "sweep_parameters", PMEMU_CELL_NAMES },
	{ "output_files", PMEMU_CELL_TEXT },
	{ "slurm_job", PMEMU_CELL_TEXT },
};

static void add_column(struct pmemu_columns *columns, const char *name,
		       enum pmemu_cell_type type)
{
	struct pmemu_column *column = &columns->items[columns->count++];

	snprintf(column->name, sizeof(column->name), "%s", name);
	column->type = type;
}

static void add_columns(struct pmemu_columns *columns, const char *const *names,
			enum pmemu_cell_type type)
{
	while (names && *names)
		add_column(columns, *names++, type);
}

#define ADD_FIGURE(number, attr, member, kind, column, ...)                   \
	_Static_assert(column && column < NR_NUMBERS,                         \
		       "--resume needs the column of " #attr);                \
	if (at == column)                                                     \
		add_column(&out, pmemu_figure_column(number).text,            \
			   pmemu_figure_is_whole(number) ? PMEMU_CELL_COUNT : \
							   PMEMU_CELL_REAL);
#define ADD_ACCOUNT(number, attr, member, total, cause, column) \
	if (at == column)                                       \
		add_column(&out, #member, PMEMU_CELL_COUNT);

struct pmemu_columns pmemu_columns_list(const char *const *metrics,
					const char *const *parameters)
{
	struct pmemu_columns out = {};

	for (size_t at = 1; at < NR_NUMBERS; at++) {
		if (*own_columns[at].name)
			out.items[out.count++] = own_columns[at];
		PMEMU_DEVICE_AXES(ADD_FIGURE)
		PMEMU_ACCOUNTS(ADD_ACCOUNT)
		if (at == TIME_COLUMN)
			add_columns(&out, metrics, PMEMU_CELL_METRIC);
		if (at == PARAMETERS_COLUMN)
			add_columns(&out, parameters, PMEMU_CELL_PARAMETER);
		if (at == LAST_COLUMN_OF_0_1_0)
			out.nr_required = out.count;
	}
	return out;
}

const struct pmemu_column *pmemu_columns_find(
	const struct pmemu_columns *columns, const char *name)
{
	for (size_t i = 0; i < columns->count; i++)
		if (!strcasecmp(name, columns->items[i].name))
			return &columns->items[i];
	return NULL;
}
