// SPDX-License-Identifier: GPL-2.0
/* labctl works the lab's memory from inside the guest. */
#include <err.h>
#include <stdio.h>
#include <string.h>

#include "tools/lab/labctl/labctl.h"

static const struct labctl_command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *arguments, *summary;
} commands[] = {
	{ "latency", cmd_latency, " [T]",
	  "show or set the memory's true latency; a bare number is ns" },
	{ "device", cmd_device, " [DEVICE-OPTIONS]",
	  "show all the knobs, or set them from pmemuctl's options and those of lab.md" },
	{ "counts", cmd_counts, " [CPU]", "show what has happened since boot" },
	{ "time", cmd_time, " -o FILE [DEVICE-OPTIONS] -- COMMAND...",
	  "write COMMAND's elapsed_ns to FILE" },
	{ "compare", cmd_compare,
	  " DEVICE-OPTIONS [--runs N] [--model M] [--self-timed] [--json] [--calibrate] [--prepare SCRIPT] [--dry-run[=SOCKETS,CLUSTERS,CARDS]] -- COMMAND...",
	  "time COMMAND on fast, on slow and on emulated memory" },
	{ "trim", cmd_trim, "",
	  "adjust the spin until a pointer chase measures the latency" },
	{ "relay", cmd_relay, " STDOUT STDERR COMMAND...",
	  "for the guest's init: run COMMAND, copying its output to two ports" },
	{ "tsc-khz", cmd_tsc_khz, "", "for the host: measure the TSC's rate" },
	{ NULL }
};

static const struct labctl_command *running;

void usage_error(void)
{
	errx(EXIT_LAB, "usage: labctl %s%s", running->name, running->arguments);
}

static void help(FILE *out)
{
	for (const struct labctl_command *c = commands; c->name; c++)
		fprintf(out, "labctl %s%s\n    %s\n", c->name, c->arguments,
			c->summary);
}

int main(int argc, char **argv)
{
	const char *name = argc > 1 ? argv[1] : "";

	if (!strcmp(name, "--help")) {
		help(stdout);
		return 0;
	}
	for (running = commands; running->name; running++)
		if (!strcmp(name, running->name))
			return running->run(argc - 1, argv + 1);
	help(stderr);
	return EXIT_LAB;
}
