/* SPDX-License-Identifier: GPL-2.0 */
/* Whether the figures that were left out of a device could have mattered. */
#ifndef PMEMU_WATCH_H
#define PMEMU_WATCH_H

#include "kmod/delay/thread.h"

/*
 * Adds to the target's doubts what those figures would have cost @epoch, at the
 * most traffic that @counts allow. Preemption is off.
 */
void pmemu_watch_epoch(const struct pmemu_thread *thread,
		       const struct pmemu_counts *counts,
		       const struct pmemu_calibration *calibration,
		       const struct pmemu_accounts *epoch);

/* The same for non-temporal stores that are not counted, under a write bandwidth. */
void pmemu_watch_nt_stores(const struct pmemu_thread *thread,
			   const struct pmemu_counts *counts,
			   const struct pmemu_calibration *calibration,
			   const struct pmemu_accounts *epoch);

#endif
