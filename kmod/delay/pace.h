/* SPDX-License-Identifier: GPL-2.0 */
/* When the timer next interrupts a thread, and whether the thread pays then. */
#ifndef PMEMU_PACE_H
#define PMEMU_PACE_H

#include <linux/types.h>

struct pmemu_thread;

/**
 * struct pmemu_pace - part of a thread, and written as its accounts are
 * @epoch_ns: the length of an ordinary epoch
 * @samples: how many have failed since the last payment
 * @sampling: whether the next epoch is a sample
 * @put_off_ns: user time for which a payment has been put off
 * @peak_rate: the highest recent debt per user time, in 1/1024
 */
struct pmemu_pace {
	u32 epoch_ns;
	u16 samples;
	bool sampling;
	u64 put_off_ns;
	u64 peak_rate;
};

/* What the timer found. */
struct pmemu_tick {
	u64 user_ns;
	u64 debt_ns;
	u64 owed_ns;
	/* As pmemu_debt_of_epoch() returns it. */
	u64 service_ns;
};

/* These need preemption off. */
void pmemu_pace_init(struct pmemu_thread *thread);

/* Returns whether to pay now. */
bool pmemu_pace_tick(struct pmemu_thread *thread,
		     const struct pmemu_tick *tick);

u64 pmemu_pace_next_ns(const struct pmemu_thread *thread, u64 now_ns);
/* Whether it may have earned @debt_ns in the last @since_ns, at its recent rate. */
bool pmemu_pace_may_owe(const struct pmemu_thread *thread, u64 since_ns,
			u64 debt_ns);

#endif
