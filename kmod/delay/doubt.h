/* SPDX-License-Identifier: GPL-2.0 */
/* Time by which a target's delay may be wrong. Enough of it degrades the target. */
#ifndef PMEMU_DOUBT_H
#define PMEMU_DOUBT_H

#include <linux/atomic.h>

#include "kmod/delay/accounts.h"

enum pmemu_doubt {
	PMEMU_DOUBT_LOW_POWER_CORE,
	PMEMU_DOUBT_UNMEASURED_NODE,
	PMEMU_DOUBT_MIXED_NODES,
	PMEMU_DOUBT_SLOWER_NODE,
	/* Figures of the device that were left out. */
	PMEMU_DOUBT_READ_BANDWIDTH,
	PMEMU_DOUBT_WRITE_BANDWIDTH,
	PMEMU_DOUBT_WRITE_LATENCY,
	PMEMU_NR_DOUBTS
};

struct pmemu_doubts {
	atomic64_t ns[PMEMU_NR_DOUBTS];
};

/* From any context. A sound target never writes to this shared line. */
static inline void pmemu_doubt_add(struct pmemu_doubts *doubts,
				   enum pmemu_doubt doubt, u64 ns)
{
	if (unlikely(ns))
		atomic64_add(ns, &doubts->ns[doubt]);
}

/* The greatest one's reason, if together they matter beside @totals; else NULL. */
const char *pmemu_doubt_reason(const struct pmemu_doubts *doubts,
			       const struct pmemu_accounts *totals);

#endif
