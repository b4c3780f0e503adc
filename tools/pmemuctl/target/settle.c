// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/target/settle.h"

#include "tools/pmemuctl/target/preload.h"

static bool unwanted;

const struct cli_option option_no_settle = {
	.name = "no-settle",
	.help = "preload nothing to pay the delay at clocks and locks",
	.own_flag = &unwanted,
};

int settle_find(char directory[PATH_MAX], struct pmemu_error *err)
{
	if (!preload_find("settle/x86_64.so", directory, err))
		return 0;
	pmemu_error_append(err, ", or give --no-settle");
	return -1;
}

int settle_prepare(const struct arguments *args, struct pmemu_error *err)
{
	char directory[PATH_MAX];

	/* A sweep that names a server slows that, and not its command. */
	if (unwanted || args->no_inject || args->nr_selectors)
		return 0;
	/* Each process's loader puts in its own architecture, and finds a library of it. */
	return settle_find(directory, err) ?:
		       preload_add(directory, "settle/${PLATFORM}.so", err);
}
