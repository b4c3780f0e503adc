/* SPDX-License-Identifier: GPL-2.0 */
/* A command settles at its clocks and locks, unless --no-settle is given. */
#ifndef PMEMUCTL_TARGET_SETTLE_H
#define PMEMUCTL_TARGET_SETTLE_H

#include <limits.h>

#include "tools/pmemuctl/cli/command.h"

extern const struct cli_option option_no_settle;

/* The directory that has the library. */
int settle_find(char directory[PATH_MAX], struct pmemu_error *err);

/* Sets the environment that the command will inherit. It comes after pmdk_prepare(). */
int settle_prepare(const struct arguments *args, struct pmemu_error *err);

#endif
