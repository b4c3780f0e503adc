/* SPDX-License-Identifier: GPL-2.0 */
/* --timeline: a row of CSV for each interval of a run, written as it goes. */
#ifndef PMEMUCTL_TARGET_TIMELINE_H
#define PMEMUCTL_TARGET_TIMELINE_H

#include "tools/pmemuctl/cli/child.h"
#include "tools/pmemuctl/cli/options.h"
#include "tools/pmemuctl/cli/outlet.h"

extern const struct cli_option option_timeline, option_timeline_interval;

struct timeline {
	struct outlet outlet;
	/* It is wanted, and no write has failed. */
	bool is_kept;
	bool has_heading;
	double began_ns, last_ns;
	struct pmemu_accounts_info last;
	u64 samples, slow_samples;
};

int timeline_check(const struct arguments *args, struct pmemu_error *err);

/* Changes no file. Without the option, all of these only wait or do nothing. */
int timeline_open(struct timeline *timeline, struct pmemu_error *err);
void timeline_close(struct timeline *timeline);

/* Just before the command is released. */
void timeline_begin(struct timeline *timeline);

/* As child_wait(), with a row for @target at each interval. */
int timeline_follow(struct timeline *timeline, const struct child *child,
		    struct pmemu_client *client,
		    const struct pmemu_target_info *target);

/* Adds the last row, from the final report. False if the file is not whole. */
bool timeline_end(struct timeline *timeline,
		  const struct pmemu_target_info *target);

#endif
