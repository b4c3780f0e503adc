/* SPDX-License-Identifier: GPL-2.0 */
/* A part of the memory that serves all CPUs in order of arrival, at a fixed rate. */
#ifndef LAB_PLUGIN_QUEUE_H
#define LAB_PLUGIN_QUEUE_H

#include <stdatomic.h>
#include <sys/param.h>

#include "tools/lab/plugin/memory.h"

struct queue {
	/* When the last turn that was given out ends. */
	_Atomic uint64_t end;
} __attribute__((aligned(128)));

/* With @kbps of 0 there is no limit. */
static inline uint64_t transfer_ticks(uint64_t bytes, uint64_t kbps)
{
	return kbps ? bytes * machine.panel->tsc_khz / kbps : 0;
}

/*
 * Returns the ticks from the access's going out to the end of the turn. One that lags
 * takes its turn now all the same: a turn far ahead would hold up all that follow.
 */
static inline uint64_t take_turn(struct queue *queue, uint64_t nr_ticks,
				 const struct access *access)
{
	uint64_t start = access->start + access->lost, last, end;

	if (!nr_ticks)
		return 0;
	last = queue->end;
	do {
		end = MAX(last, start) + nr_ticks;
	} while (!atomic_compare_exchange_weak(&queue->end, &last, end));
	return end - MIN(end, start + access->lag);
}

#endif
