/* SPDX-License-Identifier: GPL-2.0 */
/* What a device's bandwidth costs a thread. The rules of epoch.h hold here too. */
#ifndef PMEMU_BANDWIDTH_H
#define PMEMU_BANDWIDTH_H

#include "kmod/delay/thread.h"

/*
 * Raises the latency debt of @epoch, which @counts and @calibration gave, to what its
 * lines cost in @tier. Sets the service_ns and load_ns of @tick.
 */
void pmemu_bandwidth_charge_epoch(struct pmemu_thread *thread,
				  unsigned int tier,
				  const struct pmemu_counts *counts,
				  const struct pmemu_calibration *calibration,
				  struct pmemu_accounts *epoch,
				  struct pmemu_tick *tick);

#endif
