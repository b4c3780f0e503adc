/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_SETTINGS_H
#define PMEMU_SETTINGS_H

#include <linux/uidgid.h>

#include "kmod/delay/domain.h"
#include "kmod/pmu/description.h"

/**
 * struct pmemu_settings - what an administrator sets for the whole machine
 * @backend: the one to take at the next first start
 * @epochs: of the targets that have no bounds of their own
 * @group: whose members may slow their own processes, or INVALID_GID
 * @members_kernel_time: whether they may have kernel mode counted
 */
struct pmemu_settings {
	enum pmemu_backend_id backend;
	struct pmemu_epoch_range epochs;
	kgid_t group;
	bool members_kernel_time;
};

/* All of this needs pmemu_mutex. */
extern struct pmemu_settings pmemu_settings;

/* @cpu may be NULL. On failure these change nothing. */
int pmemu_settings_change(const struct pmemu_settings *next, bool names_backend,
			  const struct pmemu_cpu_description *cpu,
			  struct pmemu_refusal *why);
/* For as long as the current process lives, and then until the counters are idle. */
int pmemu_settings_lend(enum pmemu_backend_id backend,
			const struct pmemu_cpu_description *cpu,
			struct pmemu_refusal *why);

/* Ends a loan whose time is up. */
void pmemu_settings_reclaim(void);

/* Once no request can arrive. */
void pmemu_settings_exit(void);

#endif
