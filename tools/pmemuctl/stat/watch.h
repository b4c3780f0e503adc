/* SPDX-License-Identifier: GPL-2.0 */
/* Counts a plan while a command or a process runs, and prints the reports. */
#ifndef PMEMUCTL_STAT_WATCH_H
#define PMEMUCTL_STAT_WATCH_H

#include "tools/pmemuctl/cli/outlet.h"
#include "tools/pmemuctl/stat/stat.h"

struct stat_style {
	enum {
		STAT_TEXT,
		STAT_JSON,
		STAT_CSV,
	} format;
	bool per_box;
	/* 0 for one report at the end. */
	u64 interval_ns;
	struct outlet *outlet;
};

/* Both return the exit status, or -1. */
int stat_watch_command(struct stat_plan *plan, const struct stat_style *style,
		       char *const *command, struct pmemu_error *err);
int stat_watch_process(const struct stat_plan *plan,
		       const struct stat_style *style, struct pmemu_error *err);

#endif
