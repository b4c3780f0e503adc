/* SPDX-License-Identifier: GPL-2.0 */
/* What each thread has flushed, and what it last heard of its device. */
#ifndef LIBPMEMU_LEDGER_H
#define LIBPMEMU_LEDGER_H

#include <pthread.h>
#include <stdatomic.h>

#include "tools/libpmemu/backoff.h"
#include "tools/libpmemu/private.h"
#include "types.h"
#include "uapi/pmemu_flush.h"

/* The blocks that a device's write buffer holds: an Optane DIMM has 64. */
#define OPEN_BLOCK_BITS 6

/* Ticks are the TSC's. Other threads use only the tally and the owner. */
struct ledger {
	_Alignas(LINE_SIZE) struct pmemu_flush_tally tally;
	/* 0 if it is free. */
	_Atomic pthread_t owner;

	/* It has a target, and is not paused. */
	bool counting;
	u64 latency_ticks;
	unsigned int block_lines;
	/* In units of 2^-32 ns. */
	u64 tick_length;
	/* A report is due at either of these, or when the generation changes. */
	u64 due_tick;
	u64 due_lines;
	unsigned int generation;

	/* Lines were flushed since the last drain, and that, or its hooks, took so long. */
	bool undrained;
	/* Whether the module has been told where the tally is. */
	bool is_known;
	u64 flush_ticks;
	/* When the last of those flushes began, if it was an inline one; or 0. */
	u64 inline_tick;

	struct backoff backoff;
	/* The last that it flushed into, each in the place that its number gives. */
	u32 open_blocks[1 << OPEN_BLOCK_BITS];
};

/* The calling thread's. */
struct ledger *ledger_own(void);

/* The same, after a report if one was due. */
struct ledger *ledger_get(void);

/* Reports if it is full. */
void ledger_put(struct ledger *ledger);

/* The calling thread's, after a report. */
struct ledger *ledger_report(void);

/* These three touch no vector register. The first is NULL until the thread has one. */
struct ledger *ledger_peek(void);
bool ledger_is_stale(const struct ledger *ledger, u64 now_tick);
/* The batch is, or no later report can be counted on. */
bool ledger_is_full(const struct ledger *ledger);

/*
 * One instruction, which no signal can split, and not a locked one, which would
 * wait for the flushes under way.
 */
static inline void ledger_add(struct ledger *ledger,
			      enum pmemu_flush_count count, u64 more)
{
	asm volatile("addq %1, %0"
		     : "+m"(ledger->tally.made[count])
		     : "r"(more));
}

/* Reports for every thread of the process. */
void ledger_report_all(void);

/* Has every thread ask for its device again before its next flush. */
void ledger_invalidate(void);

/* What the module says of the caller's target now; 0 with none. */
union pmemu_flush_answer ledger_ask(void);

#endif
