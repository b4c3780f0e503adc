/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An out-of-order core, for --overlap. As QEMU runs the instructions in order, this
 * works out when a core would take each in and have its result, and holds QEMU to
 * that pace. Times are in ticks. Only the CPU's own thread touches it.
 */
#ifndef LAB_PLUGIN_PIPELINE_H
#define LAB_PLUGIN_PIPELINE_H

#include "tools/lab/plugin/decode.h"
#include "tools/lab/plugin/flight.h"

#define FORWARD_BITS 12
#define GUESS_BITS 12

/* Instructions that QEMU translated together. Only the last can branch. */
struct block {
	uint64_t vaddr;
	size_t nr_ops;
	struct op ops[];
};

/* A store that later loads of its word take their data from. */
struct forward {
	uint64_t word, ready, committed;
};

/* Where a block will go next. It takes two wrong guesses to change a sure one. */
struct guess {
	uint32_t target;
	bool is_sure;
};

struct pipeline {
	volatile __u64 *count;
	uint64_t op_ticks;
	/* The front end's time. The clock is dear, and is read only now and then. */
	uint64_t now, meets_clock_at;
	/* The clock is this far ahead of all the times here, as QEMU was too slow. */
	uint64_t lost;
	/* NULL in the kernel. */
	const struct block *block;
	/* Its first op that is not timed yet, and the last that made an access. */
	const struct op *next, *accessor;
	/* When that access has its address. */
	uint64_t address_ready;
	/* When the last op is done, and when all are. */
	uint64_t last_done, retired;
	uint64_t nr_ops, nr_stores;
	/* It has counted a miss or a stall since the caller cleared this. */
	bool has_counted;
	uint64_t ready[NR_SLOTS];
	/* Rings: when each op leaves the window, and each store its buffer. */
	uint64_t retires[MAX_WINDOW], commits[MAX_BUFFERS];
	struct forward forwards[1 << FORWARD_BITS];
	struct guess guesses[1 << GUESS_BITS];
	struct flight flight;
};

/* @pipeline is all zeros before. */
void pipeline_init(struct pipeline *pipeline, unsigned int cpu,
		   const struct uarch *uarch);

void pipeline_enter_block(struct pipeline *pipeline, const struct block *block);

/* Before an op that is a fence. */
void pipeline_fence(struct pipeline *pipeline, const struct op *op);

/* A CLFLUSH holds the front end up. */
static inline void pipeline_flush(struct pipeline *pipeline, uint64_t nr_ticks)
{
	pipeline->now += nr_ticks;
}

/* For a store that cannot leave the core before @until. */
void pipeline_hold_stores(struct pipeline *pipeline, uint64_t until);

/* Waits until the store buffer is empty. */
void pipeline_commit_stores(struct pipeline *pipeline);

/*
 * An access begins, is given to the cache, and ends. The first returns false for one
 * that is not the running block's. The two in the middle are the cache's to call.
 */
bool pipeline_begin_access(struct pipeline *pipeline, const struct op *op,
			   bool store);
void pipeline_miss(struct pipeline *pipeline, struct core *core,
		   struct access *access, uint64_t victim);
void pipeline_use_prefetch(struct pipeline *pipeline, struct core *core,
			   struct access *access);
void pipeline_end_access(struct pipeline *pipeline, const struct op *op,
			 uint64_t vaddr, bool store);

/* QEMU cannot take instructions back, so the kernel waits until they retire. */
void pipeline_enter_kernel(struct pipeline *pipeline);

#endif
