/* SPDX-License-Identifier: GPL-2.0 */
/* When the timer next interrupts a thread. Preemption is off. */
#ifndef PMEMU_PACE_H
#define PMEMU_PACE_H

#include "kmod/delay/thread.h"

void pmemu_pace_init(struct pmemu_thread *thread);

/* After the timer has found @tick. */
void pmemu_pace_tick(struct pmemu_thread *thread,
		     const struct pmemu_tick *tick);

/* After an overflow has: the timer is to take over at this rate, if it must. */
void pmemu_pace_follow(struct pmemu_thread *thread,
		       const struct pmemu_tick *tick);

/* While overflows end the epochs, the timer is only their bound. */
void pmemu_pace_rest(struct pmemu_thread *thread);
bool pmemu_pace_is_resting(const struct pmemu_thread *thread);

/* Whether the bounds on its epochs lie either side of @ns. */
bool pmemu_pace_spans(const struct pmemu_thread *thread, u64 ns);

u64 pmemu_pace_next_ns(const struct pmemu_thread *thread, u64 now_ns);

/* Whether it may have earned @debt_ns in the last @since_ns, at its recent rate. */
bool pmemu_pace_may_owe(const struct pmemu_thread *thread, u64 since_ns,
			u64 debt_ns);

/* @length, a quarter more or less, or interrupts would lock onto the program's loops. */
u64 pmemu_pace_vary(u64 length, u64 now_ns);

#endif
