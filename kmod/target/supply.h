/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the choice in arch/budget.h what this machine can count now. */
#ifndef PMEMU_TARGET_SUPPLY_H
#define PMEMU_TARGET_SUPPLY_H

#include "kmod/target/target.h"

/*
 * Fills in @setup's budget, beside the signals in @taken. It may start the write-back
 * worker, even if it fails. Needs pmemu_mutex.
 */
int pmemu_supply_budget(const struct pmemu_target *target,
			struct pmemu_setup *setup, struct pmemu_needs taken,
			struct pmemu_refusal *why);

#endif
