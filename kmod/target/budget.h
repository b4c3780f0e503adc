/* SPDX-License-Identifier: GPL-2.0 */
/* What a target gets of the few counters that there are. */
#ifndef PMEMU_BUDGET_H
#define PMEMU_BUDGET_H

#include "arch/x86/plan.h"
#include "kmod/target/target.h"

/*
 * Fills in @setup's budget with the best that fits beside the signals in @taken.
 * It clears the figures that it leaves out, and notes which to watch. It may start the
 * write-back worker, even if it fails. Needs pmemu_mutex.
 */
int pmemu_budget_choose(const struct pmemu_target *target,
			struct pmemu_setup *setup, struct pmemu_needs taken,
			struct netlink_ext_ack *extack);

#endif
