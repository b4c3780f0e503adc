/* SPDX-License-Identifier: GPL-2.0 */
/* Which link a target draws on: its own, or that of the targets it shares with. */
#ifndef PMEMU_SHARE_H
#define PMEMU_SHARE_H

#include "kmod/target/target.h"

/* Sets @setup's link to a new reference, or to NULL. Needs pmemu_mutex. */
int pmemu_share_link(const struct pmemu_target *target,
		     struct pmemu_setup *setup, struct pmemu_refusal *why);

/* Tells the others of its share, if @target's bandwidths or curves differ from @before's. */
void pmemu_share_note_change(const struct pmemu_target *target,
			     const struct pmemu_device *before);

#endif
