/* SPDX-License-Identifier: GPL-2.0 */
/* The life of targets. */
#ifndef PMEMU_CONTROL_H
#define PMEMU_CONTROL_H

#include "kmod/target/target.h"

/* At load. @on_end hears of each report that becomes final, and may sleep. */
void pmemu_control_init(void (*on_end)(u32 id));

/* Stops every target, and refuses new ones. */
void pmemu_control_shutdown(void);
/* Frees the reports, once no request can arrive. */
void pmemu_control_exit(void);

/* The rest need pmemu_mutex. The first two take @setup over, even if they fail. */

/* Lists the target and sets it running. On failure it is still the caller's. */
int pmemu_control_start(struct pmemu_target *target, struct pmemu_setup *setup,
			struct pmemu_refusal *why);

/* Gives a running target @setup, or changes nothing. */
int pmemu_control_change(struct pmemu_target *target, struct pmemu_setup *setup,
			 struct pmemu_refusal *why);

/* Returns with the report final. */
void pmemu_control_stop(struct pmemu_target *target);

/* Frees a target whose report is final. */
void pmemu_control_forget(struct pmemu_target *target);

/*
 * Brings every report up to date, and stops the engine after the last target.
 * It may forget ended targets, so look a target up afterwards.
 */
void pmemu_control_settle(void);

#endif
