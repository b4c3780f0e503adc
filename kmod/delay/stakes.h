/* SPDX-License-Identifier: GPL-2.0 */
/* What a sampled thread's epochs leave for its samples. The rules of epoch.h hold here too. */
#ifndef PMEMU_DELAY_STAKES_H
#define PMEMU_DELAY_STAKES_H

#include "kmod/delay/thread.h"

/* @delay has the terms of @epoch's debt, which @traffic caused. */
void pmemu_stakes_book(struct pmemu_thread *thread,
		       const struct pmemu_traffic *traffic,
		       const struct pmemu_delay *delay,
		       const struct pmemu_accounts *epoch);

/* After its last epoch. */
void pmemu_stakes_finish(struct pmemu_thread *thread);

#endif
