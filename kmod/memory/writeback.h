/* SPDX-License-Identifier: GPL-2.0 */
/* Shares the write-backs that the uncore sees out among the threads of targets. */
#ifndef PMEMU_WRITEBACK_H
#define PMEMU_WRITEBACK_H

#include "kmod/memory/setup.h"

/* These need pmemu_mutex. Starting returns whether the uncore is counting. */
bool pmemu_writeback_start(void);
void pmemu_writeback_stop(void);
/* Whether @setup relies on counts of the uncore that make no sense any more. */
bool pmemu_writeback_failed(const struct pmemu_setup *setup);

/* The most lines that an epoch can have written, if it read @read_lines. */
u64 pmemu_writeback_bound(const struct pmemu_setup *setup,
			  const u64 signal[PMEMU_NR_SIGNALS], u64 read_lines);

/* A thread on this CPU has reported so many flushed lines. Preemption is off. */
void pmemu_writeback_explain(u64 lines);

/* The lines beyond all bounds and reports that the slow memory now takes in @ns. Preemption is off. */
u64 pmemu_writeback_surplus(const struct pmemu_setup *setup, u64 ns);

/*
 * The lines that an epoch on this CPU wrote back to the slow memory. @remote_share is the
 * ratio of its lines that are other sockets'. Preemption is off.
 */
u64 pmemu_writeback_lines(const struct pmemu_setup *setup,
			  const u64 signal[PMEMU_NR_SIGNALS], u64 read_lines,
			  u32 remote_share);

#endif
