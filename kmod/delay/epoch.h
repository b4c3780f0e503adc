/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A thread's bookkeeping. The caller is the thread's only writer (see struct
 * pmemu_thread) and keeps interrupts off.
 */
#ifndef PMEMU_EPOCH_H
#define PMEMU_EPOCH_H

#include <linux/topology.h>

#include "kmod/delay/thread.h"

static inline u64 pmemu_epoch_owed_ns(const struct pmemu_thread *thread)
{
	return pmemu_accounts_owed_ns(&thread->accounts);
}

void pmemu_epoch_init(struct pmemu_thread *thread);

/* Turns the pending counts into debt. */
void pmemu_epoch_close(struct pmemu_thread *thread);

/* The same at the program's request, if they can cause any. */
void pmemu_epoch_settle(struct pmemu_thread *thread);

/* Before the thread runs on this CPU: an epoch keeps to one node and type of core. */
static inline void pmemu_epoch_move(struct pmemu_thread *thread,
				    enum pmemu_core_type core_type)
{
	if (likely(thread->core_type == core_type &&
		   thread->node_id == numa_node_id()))
		return;
	pmemu_epoch_close(thread);
	/* Another type of core has another clock. */
	if (thread->core_type != core_type) {
		thread->clock_cycles = 0;
		thread->clock_ref_cycles = 0;
	}
	thread->core_type = core_type;
	thread->node_id = numa_node_id();
}

/* Closes the epoch from an interrupt, and says what it held. */
void pmemu_epoch_tick(struct pmemu_thread *thread, struct pmemu_tick *tick);

/* Its cost is credited only if it @is_delay. */
void pmemu_epoch_book_interrupt(struct pmemu_thread *thread, u64 cost_ns,
				bool is_delay);
void pmemu_epoch_book_overhead(struct pmemu_thread *thread, u64 ns);
/* The overhead of a reading that closes no epoch. The open one's debt covers it too. */
void pmemu_epoch_book_reading(struct pmemu_thread *thread, u64 ns);
void pmemu_epoch_book_payment(struct pmemu_thread *thread, u64 ns);

/* Books what the program says it has flushed, and the wait for so many lines' bandwidth. */
void pmemu_epoch_book_flush(struct pmemu_thread *thread,
			    struct pmemu_accounts *flush, u64 transfers);

/* Closes the last epoch, and drops what is owed. */
void pmemu_epoch_finish(struct pmemu_thread *thread);

#endif
