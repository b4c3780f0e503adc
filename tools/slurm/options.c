// SPDX-License-Identifier: GPL-2.0
#include "tools/slurm/options.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/slurm/ctl.h"

/* Slurm exports every variable whose name begins like these. */
static const char *const variables[NR_OPTIONS] = {
	[OPTION_LATENCY] = "SLURM_PMEMU_LATENCY",
	[OPTION_DEVICE] = "SLURM_PMEMU_DEVICE",
};

static char *values[NR_OPTIONS];

static void remember(enum option_id id, const char *value)
{
	/* Without memory it is a value that the node refuses, and not a lost option. */
	static char empty[] = "";

	if (values[id] != empty)
		free(values[id]);
	values[id] = strdup(value) ?: empty;
}

/* Neither command needs the module. Where there is no pmemuctl, the node decides. */
static bool is_refused(enum option_id id, const char *value)
{
	const char *const checks[NR_OPTIONS][6] = {
		[OPTION_LATENCY] = { "pmemuctl", "start", "--latency", value,
				     "--help" },
		[OPTION_DEVICE] = { "pmemuctl", "devices", "show", "--",
				    value },
	};

	return ctl_run(checks[id], environ, -1) > 0;
}

/* On a node this runs as root, and Slurm would go on without a refused option. */
static int take_option(int id, const char *value, int remote)
{
	value = value ?: "";
	if (!remote && is_refused(id, value))
		return -1;
	remember(id, value);
	return 0;
}

int options_register(spank_t spank)
{
	static struct spank_option options[NR_OPTIONS] = {
		{ .name = "pmemu-latency",
		  .arginfo = "T",
		  .usage = "run on memory of this read latency, such as 300ns",
		  .has_arg = 1,
		  .val = OPTION_LATENCY,
		  .cb = take_option },
		{ .name = "pmemu-device",
		  .arginfo = "NAME",
		  .usage = "run on a memory that 'pmemuctl devices' lists",
		  .has_arg = 1,
		  .val = OPTION_DEVICE,
		  .cb = take_option },
	};

	for (int id = 0; id < NR_OPTIONS; id++)
		if (spank_option_register(spank, &options[id]))
			return -1;
	return 0;
}

int options_export(void)
{
	for (int id = 0; id < NR_OPTIONS; id++)
		if (values[id] ? setenv(variables[id], values[id], 1) :
				 unsetenv(variables[id]))
			return -1;
	return 0;
}

void options_import(spank_t spank)
{
	for (int id = 0; id < NR_OPTIONS; id++) {
		const char *value = job_getenv(spank, variables[id]);

		if (value && !values[id])
			remember(id, value);
	}
}

bool options_given(void)
{
	return values[OPTION_LATENCY] || values[OPTION_DEVICE];
}

const char *option_value(enum option_id id)
{
	return values[id];
}

/* spank_getenv() would need a limit on the length. */
const char *job_getenv(spank_t spank, const char *name)
{
	size_t length = strlen(name);
	char **env = NULL;

	spank_get_item(spank, S_JOB_ENV, &env);
	for (; env && *env; env++)
		if (!strncmp(*env, name, length) && (*env)[length] == '=')
			return *env + length + 1;
	return NULL;
}
