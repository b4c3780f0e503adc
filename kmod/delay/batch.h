/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_BATCH_H
#define PMEMU_BATCH_H

#include "kmod/delay/thread.h"

/*
 * Gives @flush the debt for its lines, whose blocks come to @transfers lines. The rules
 * of epoch.h hold here too.
 */
void pmemu_batch_charge(struct pmemu_thread *thread,
			struct pmemu_accounts *flush, u64 transfers);

#endif
