/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lines that one CPU has in flight, under --overlap. A miss is booked when QEMU
 * runs its instruction, which can be long before its address is ready: so the times
 * here may lie ahead.
 */
#ifndef LAB_PLUGIN_FLIGHT_H
#define LAB_PLUGIN_FLIGHT_H

#include "tools/lab/plugin/core.h"
#include "tools/lab/plugin/uarch.h"

#define ARRIVAL_BITS 11

enum level {
	LEVEL_L1D,
	LEVEL_L2,
	LEVEL_L3,
	NR_LEVELS
};

/* They are given out in turn. */
struct buffers {
	uint64_t nr_taken;
	uint64_t free_at[MAX_BUFFERS];
};

struct waiting_load {
	/* From when it is known to miss each level, or UINT64_MAX. */
	uint64_t missed[NR_LEVELS];
	uint64_t done;
};

struct arrival {
	/* Virtual, as a hit has no physical address. */
	uint64_t line;
	uint64_t time;
};

struct flight {
	const struct uarch *uarch;
	struct buffers fill_buffers, l2_queue;
	/* A ring in program order. Those before the first are done. */
	uint64_t first_load, nr_loads;
	struct waiting_load loads[MAX_BUFFERS];
	/* When the last of them that misses L3 is done. */
	uint64_t pending_until;
	struct arrival arrivals[1 << ARRIVAL_BITS];
};

/* When the line of @vaddr is there; 0 for one that has long been. */
static inline uint64_t flight_arrival(const struct flight *flight,
				      uint64_t vaddr)
{
	uint64_t line = vaddr / CACHE_LINE;
	const struct arrival *arrival =
		&flight->arrivals[hash(line, ARRIVAL_BITS)];

	return arrival->line == line ? arrival->time : 0;
}

/* Both book the line, and the prefetches that it sets off. */
void flight_miss(struct flight *flight, struct core *core,
		 struct access *access, uint64_t victim);
void flight_use_prefetch(struct flight *flight, struct core *core,
			 struct access *access);

/* From when another load can be booked. */
uint64_t flight_room_at(const struct flight *flight);

/* Counts a time in which the core runs nothing, by what is in flight meanwhile. */
void flight_count_stall(struct flight *flight, volatile __u64 *count,
			uint64_t from, uint64_t until, bool on_stores);

#endif
