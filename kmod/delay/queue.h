/* SPDX-License-Identifier: GPL-2.0 */
/* A thread's wait for a channel. Only bandwidth.c and batch.c include this. */
#ifndef PMEMU_QUEUE_H
#define PMEMU_QUEUE_H

#include "arch/arith.h"
#include "kmod/delay/thread.h"

/* So few lines can all be in flight at once, and their rate says nothing. */
#define BATCH_MIN_LINES 64

/* Returns whether @debt_ns was more, and adds the rise to *@delay_ns. */
static inline bool raise_debt(struct pmemu_accounts *epoch, u64 debt_ns,
			      u64 *delay_ns)
{
	if (debt_ns <= epoch->computed_ns)
		return false;
	*delay_ns += debt_ns - epoch->computed_ns;
	epoch->computed_ns = debt_ns;
	return true;
}

/* The debt for waiting in the queue with work that came during @span_ns. */
static inline u64 queue_debt_ns(struct pmemu_channel *channel, u64 service_ns,
				u64 span_ns, const struct pmemu_thread *thread)
{
	/* Where nobody waits, a queue would only grow. */
	if (thread->domain->no_inject)
		return pmemu_excess(service_ns, span_ns);
	return pmemu_excess(pmemu_channel_draw(channel, service_ns, span_ns),
			    pmemu_accounts_owed_ns(&thread->accounts));
}

static inline u32 share_of_channel(u64 service_ns, u64 elapsed_ns)
{
	return min_t(u64, pmemu_scale(PMEMU_RATIO_ONE, service_ns, elapsed_ns),
		     PMEMU_RATIO_ONE);
}

#endif
