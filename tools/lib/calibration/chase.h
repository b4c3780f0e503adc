/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A pointer chase. One lap after a flush misses every cache, however large that
 * is, as it comes to no line twice.
 */
#ifndef PMEMU_CALIBRATION_CHASE_H
#define PMEMU_CALIBRATION_CHASE_H

#include <stddef.h>

#include "tools/lib/base/error.h"
#include "types.h"

#define MIB (1UL << 20)

/* Two cache lines, as CPUs prefetch a line's neighbour with it. */
#define PMEMU_CHASE_STRIDE 128
/* The least that pmemu_chase_create_on() gives. */
#define PMEMU_CHASE_LEAST_SIZE (8 * MIB)
/* Half of the fastest DRAM's latency. A chase that is faster has stayed in a cache. */
#define PMEMU_CHASE_LEAST_NS 20

struct pmemu_chase {
	char *memory;
	size_t size;
	/* Each run goes on from where the last one stopped. */
	void *position;
	/* What is left of the lap since the last flush. */
	u64 cold_steps;
	/* Without them, page walks add to the latency. */
	bool huge_pages;
};

/* A size that spreads over DRAM's banks, going by the last-level cache's. */
size_t pmemu_chase_size(u32 cache_kib);

/* size is in whole pages. The memory follows the caller's NUMA policy. */
int pmemu_chase_create(struct pmemu_chase *chase, size_t size,
		       struct pmemu_error *err);

/*
 * All of the memory is on node, and is less than size where memory is short.
 * It fails with ENOMEM rather than have anything killed.
 */
int pmemu_chase_create_on(struct pmemu_chase *chase, size_t size, u32 node,
			  struct pmemu_error *err);
void pmemu_chase_destroy(struct pmemu_chase *chase);

/* Flushes if it must, so that so many steps will miss: at most a lap. */
void pmemu_chase_chill(struct pmemu_chase *chase, u64 steps);

/* The same for enough steps to time, which it returns. Ask before each round. */
u64 pmemu_chase_round_steps(struct pmemu_chase *chase);

void pmemu_chase_run(struct pmemu_chase *chase, u64 steps);

/* Flushes every line of that many bytes of the chase's memory, from its start. */
void pmemu_chase_flush(struct pmemu_chase *chase, size_t size);

/*
 * The lines that a stream through its memory has in flight, in percent. By Little's law
 * that is the latency over the time for a line. It is of PMEMU_CHASE_LEAST_SIZE or more.
 */
u32 pmemu_chase_stream_depth_pct(struct pmemu_chase *chase, u32 latency_ps);

#endif
