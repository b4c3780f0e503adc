/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The daemon's targets. It keeps no list of them: the module has one, and they
 * are those that an administrator started under the daemon's label.
 */
#ifndef PMEMUD_RULES_H
#define PMEMUD_RULES_H

#include "tools/lib/config/config.h"

/*
 * Makes the targets match the rules, each with its one of tunings. A rule that
 * fails is logged, and the others are still applied.
 */
int rules_enforce(const struct pmemu_host *host,
		  const struct pmemu_config *config,
		  const struct pmemu_tuning *tunings, struct pmemu_error *err);

int rules_stop_all(struct pmemu_client *client, struct pmemu_error *err);

/* Logs and clears the report of a target that has ended, if it is ours. */
int rules_collect(struct pmemu_client *client, u32 id, struct pmemu_error *err);
int rules_collect_all(struct pmemu_client *client, struct pmemu_error *err);

#endif
