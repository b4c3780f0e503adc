/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Loops whose traffic is known, to hold counters against. They miss by flushing
 * each line after its use, so they are short however large the caches are. They
 * need no module, and make no system call.
 */
#ifndef PMEMU_TRIAL_LOOP_H
#define PMEMU_TRIAL_LOOP_H

#include "tools/lib/base/error.h"
#include "types.h"

#define PMEMU_ANY_NODE (-1)

/* Each says what one step is. */
enum pmemu_loop {
	/* A dependent load that hits L1. */
	PMEMU_LOOP_CONTROL,
	/* A dependent load that misses every cache. */
	PMEMU_LOOP_CHASE,
	/* A store that misses every cache, in no order. */
	PMEMU_LOOP_STORES,
	/* A whole line of non-temporal stores. */
	PMEMU_LOOP_NT_STORES,
	/* A load of the next line, which a prefetcher may fetch from memory. */
	PMEMU_LOOP_STREAM,
	/* A store to the next line of more than L2 holds. It faults pages in. */
	PMEMU_LOOP_SPILL,
	/* A load that pushes a clean line out of L2. */
	PMEMU_LOOP_EVICT,
	PMEMU_NR_LOOPS
};

struct pmemu_loops {
	char *memory;
	/* The node that has all of the loops' memory, or PMEMU_ANY_NODE. */
	int node;
	/* Private: where each loop goes on. */
	u64 position[PMEMU_NR_LOOPS];
};

/* The memory prefers node; with PMEMU_ANY_NODE it follows the caller's policy. */
int pmemu_loops_create(struct pmemu_loops *loops, int node,
		       struct pmemu_error *err);
void pmemu_loops_destroy(struct pmemu_loops *loops);

/* As "a pointer chase". */
const char *pmemu_loop_name(enum pmemu_loop loop);

/* Enough steps to judge by. Those that miss take about 1 ms on DRAM. */
u64 pmemu_loop_steps(enum pmemu_loop loop);

/* Call it, uncounted, before a loop that follows another. */
void pmemu_loop_prime(struct pmemu_loops *loops, enum pmemu_loop loop);

/* Any number of steps from 1 up. */
void pmemu_loop_run(struct pmemu_loops *loops, enum pmemu_loop loop, u64 steps);

#endif
