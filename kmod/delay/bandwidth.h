/* SPDX-License-Identifier: GPL-2.0 */
/* What a device's bandwidth costs a thread. The rules of epoch.h hold here too. */
#ifndef PMEMU_BANDWIDTH_H
#define PMEMU_BANDWIDTH_H

#include "kmod/delay/thread.h"

/*
 * Raises the latency debt of @epoch, which @counts and @calibration gave, to what its
 * lines cost. Returns the time that they occupy a channel whose queue it must wait
 * for, or 0.
 */
u64 pmemu_bandwidth_charge_epoch(const struct pmemu_thread *thread,
				 const struct pmemu_counts *counts,
				 const struct pmemu_calibration *calibration,
				 struct pmemu_accounts *epoch);

/* The same for the lines that @flush says were flushed. */
void pmemu_bandwidth_charge_flush(struct pmemu_thread *thread,
				  struct pmemu_accounts *flush);

#endif
