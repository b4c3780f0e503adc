/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When the overflow of a counter next interrupts a thread. Each call acts on the
 * calling CPU, with interrupts off.
 */
#ifndef PMEMU_LUMP_H
#define PMEMU_LUMP_H

#include "kmod/delay/thread.h"

/* From the CPU's hotplug thread, before it counts. */
void pmemu_lump_cpu_start(void);

/* Whether @tick found half a lump owed. */
bool pmemu_lump_is_near(const struct pmemu_thread *thread,
			const struct pmemu_tick *tick);

/* Asks for an overflow after one more lump, if @tick shows that it is worth it. */
bool pmemu_lump_arm(const struct pmemu_thread *thread,
		    const struct pmemu_tick *tick, u64 now_ns);

/*
 * From the timer, if it has asked for none: one for when the stalls begin, which a long
 * epoch would otherwise meet with a huge lump. A thread that settles is spared it.
 */
void pmemu_lump_watch(const struct pmemu_thread *thread, u64 now_ns);

/*
 * From an overflow that was not worth its cost: a distant one, so that stalls which
 * begin before the timer fires earn no more debt than an exit is sure to pay.
 */
void pmemu_lump_guard(const struct pmemu_thread *thread, u64 now_ns);

/* It has settled a debt. */
void pmemu_lump_settled(const struct pmemu_thread *thread);

/* Whether what @tick found owed can wait for that overflow. */
bool pmemu_lump_can_wait(const struct pmemu_thread *thread,
			 const struct pmemu_tick *tick, u64 now_ns);

/* The overflow has come, for whichever task. */
void pmemu_lump_overflowed(void);

/* Whether one has come since the last call, and the next is expected. */
bool pmemu_lump_keeps_pace(void);

/*
 * Returns what the overflow at @raised_ns cost beyond the time that the module sees.
 * It came in user mode, and @tick is of the counts since @since_ns.
 */
u64 pmemu_lump_measure(const struct pmemu_thread *thread,
		       const struct pmemu_tick *tick, u64 since_ns,
		       u64 raised_ns);

#endif
