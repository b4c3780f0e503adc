/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a command's reports go, as --output says. A file gives way only to a whole
 * report, and only if nobody has written to it since the command began. In any
 * other case the report follows what is there.
 */
#ifndef PMEMUCTL_CLI_OUTLET_H
#define PMEMUCTL_CLI_OUTLET_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

#include "tools/lib/base/error.h"

struct outlet {
	const char *name;
	/* Negative for a plain file, until the first report. */
	int fd;
	bool owns_fd;
	/* The plain file as it was found; all 0 if it was absent. */
	struct stat found;
	/* The report that is being made. */
	FILE *draft;
	char *text;
	size_t size;
};

/* path is "-" for standard output, or NULL for standard_fd. Changes no file. */
int outlet_open(struct outlet *outlet, const char *path, int standard_fd,
		struct pmemu_error *err);
void outlet_close(struct outlet *outlet);

/* Creates the file if it is absent, for those who follow it or wait for it. */
void outlet_announce(const struct outlet *outlet);

/* The stream to print the next report to, or NULL. */
FILE *outlet_draft(struct outlet *outlet, struct pmemu_error *err);

/* Sends it in one write. If that fails, standard error gets it instead. */
int outlet_send(struct outlet *outlet, struct pmemu_error *err);

#endif
