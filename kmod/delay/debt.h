/* SPDX-License-Identifier: GPL-2.0 */
/* What a thread's counts cost it. The rules of epoch.h hold here too. */
#ifndef PMEMU_DEBT_H
#define PMEMU_DEBT_H

#include "kmod/delay/thread.h"

/*
 * Fills in @epoch's debt, its shares and its traffic, and @tick's service and pacer.
 * @kernel_share is the ratio of the epoch that the kernel worked for the thread.
 */
void pmemu_debt_of_epoch(struct pmemu_thread *thread,
			 struct pmemu_counts *counts, u32 kernel_share,
			 struct pmemu_accounts *epoch, struct pmemu_tick *tick);

#endif
