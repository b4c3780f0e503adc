// SPDX-License-Identifier: GPL-2.0
#include "tools/lab/plugin/pipeline.h"

#include <sys/param.h>
#include <x86intrin.h>

/* The front end's pace, and what an op adds to a chain of dependences. */
#define OPS_PER_NS 4
/* A load that hits takes as long as this many. */
#define OPS_PER_HIT 5

/* How far QEMU runs ahead of the clock, and how much lost time it makes up. */
#define MAX_LEAD_NS 50
#define MAX_ARREARS_NS 2000

#define WORD_BYTES 8

void pipeline_init(struct pipeline *pipeline, unsigned int cpu,
		   const struct uarch *uarch)
{
	pipeline->count = machine.panel->cpu[cpu].count;
	pipeline->op_ticks = (ticks(1) + OPS_PER_NS / 2) / OPS_PER_NS;
	pipeline->flight.uarch = uarch;
}

/*
 * If QEMU is further behind than @arrears_ns, the core's own time stands still. Were
 * it to run on, misses would end meanwhile, and a slow host would hide their stalls.
 */
static void meet_clock(struct pipeline *pipeline, uint64_t arrears_ns)
{
	uint64_t due = pipeline->now + pipeline->lost, clock;

	do
		clock = __rdtsc();
	while (clock < due);
	pipeline->lost += MAX(clock - ticks(arrears_ns), due) - due;
	pipeline->meets_clock_at = pipeline->now + ticks(MAX_LEAD_NS);
}

static inline void wait_until(struct pipeline *pipeline, uint64_t time,
			      bool on_stores)
{
	if (time <= pipeline->now)
		return;
	flight_count_stall(&pipeline->flight, pipeline->count, pipeline->now,
			   time, on_stores);
	pipeline->now = time;
	pipeline->has_counted = true;
}

static inline uint64_t operands_ready(const uint64_t *ready,
				      const struct op *op)
{
	return MAX(MAX(ready[op->reads[0]], ready[op->reads[1]]),
		   MAX(ready[op->reads[2]], ready[op->reads[3]]));
}

static inline void time_ops_before(struct pipeline *pipeline,
				   const struct op *end)
{
	uint64_t now = pipeline->now, nr_ops = pipeline->nr_ops;
	uint64_t done = pipeline->last_done, retired = pipeline->retired;
	uint64_t *ready = pipeline->ready, op_ticks = pipeline->op_ticks;

	for (const struct op *op = pipeline->next; op != end; op++) {
		done = MAX(operands_ready(ready, op), now) + op_ticks;
		now += op_ticks;
		ready[op->writes[0]] = done;
		ready[op->writes[1]] = done;
		ready[op->writes[2]] = done;
		retired = MAX(retired, done);
		pipeline->retires[nr_ops++ % MAX_WINDOW] = retired;
	}
	pipeline->next = end;
	pipeline->now = now;
	pipeline->nr_ops = nr_ops;
	pipeline->last_done = done;
	pipeline->retired = retired;
}

static inline void wait_for_window(struct pipeline *pipeline)
{
	uint64_t oldest = pipeline->nr_ops - pipeline->flight.uarch->window;

	wait_until(pipeline, pipeline->retires[oldest % MAX_WINDOW], false);
}

/* When the store that is so many before the next leaves the buffer. */
static uint64_t committed_at(const struct pipeline *pipeline, unsigned int back)
{
	return pipeline->commits[(pipeline->nr_stores - back) % MAX_BUFFERS];
}

static bool guess_branch(struct pipeline *pipeline, uint32_t target)
{
	struct guess *guess =
		&pipeline->guesses[hash(pipeline->block->vaddr, GUESS_BITS)];
	bool is_right = guess->target == target;

	if (!guess->is_sure)
		guess->target = target;
	guess->is_sure = is_right;
	return is_right;
}

void pipeline_enter_block(struct pipeline *pipeline, const struct block *block)
{
	const struct block *last = pipeline->block;

	if (last) {
		time_ops_before(pipeline, last->ops + last->nr_ops);
		if (!guess_branch(pipeline, block->vaddr))
			wait_until(pipeline, pipeline->last_done, false);
		wait_for_window(pipeline);
	} else {
		/* Stores and prefetches went on while the kernel ran. */
		pipeline->now = MAX(pipeline->now, __rdtsc() - pipeline->lost);
	}
	if (pipeline->now >= pipeline->meets_clock_at)
		meet_clock(pipeline, MAX_ARREARS_NS);
	pipeline->block = block;
	pipeline->next = block->ops;
	pipeline->accessor = NULL;
}

/* After a fault, QEMU can still give an access to the op that made the last one. */
static bool is_ahead(const struct pipeline *pipeline, const struct op *op)
{
	const struct block *block = pipeline->block;

	return block && (uintptr_t)op >= (uintptr_t)pipeline->next &&
	       (uintptr_t)op < (uintptr_t)(block->ops + block->nr_ops);
}

/* What follows may read the clock, so QEMU must be neither ahead nor behind. */
static void drain(struct pipeline *pipeline, enum fence fence)
{
	if (fence >= FENCE_LOADS)
		wait_until(pipeline, pipeline->retired, false);
	if (fence >= FENCE_ALL)
		wait_until(pipeline, committed_at(pipeline, 1), false);
	meet_clock(pipeline, 0);
}

void pipeline_fence(struct pipeline *pipeline, const struct op *op)
{
	if (!is_ahead(pipeline, op))
		return;
	time_ops_before(pipeline, op);
	drain(pipeline, op->fence);
}

void pipeline_hold_stores(struct pipeline *pipeline, uint64_t until)
{
	wait_until(pipeline, until, true);
}

void pipeline_commit_stores(struct pipeline *pipeline)
{
	wait_until(pipeline, committed_at(pipeline, 1), true);
}

void pipeline_enter_kernel(struct pipeline *pipeline)
{
	drain(pipeline, FENCE_LOADS);
	pipeline->block = NULL;
}

bool pipeline_begin_access(struct pipeline *pipeline, const struct op *op,
			   bool store)
{
	const uint64_t *ready = pipeline->ready;

	if (!is_ahead(pipeline, op))
		return false;
	time_ops_before(pipeline, op);
	wait_for_window(pipeline);
	if (store)
		wait_until(pipeline,
			   committed_at(pipeline,
					pipeline->flight.uarch->store_buffer),
			   true);
	pipeline->address_ready = MAX(ready[op->address[0]],
				      ready[op->address[1]]);
	return true;
}

static void book(struct pipeline *pipeline, struct access *access)
{
	if (!access->store)
		wait_until(pipeline, flight_room_at(&pipeline->flight), false);
	access->start = pipeline->now;
	access->lost = pipeline->lost;
	access->lag = MAX(pipeline->address_ready, access->start) -
		      access->start;
	pipeline->has_counted = true;
}

void pipeline_miss(struct pipeline *pipeline, struct core *core,
		   struct access *access, uint64_t victim)
{
	book(pipeline, access);
	flight_miss(&pipeline->flight, core, access, victim);
}

void pipeline_use_prefetch(struct pipeline *pipeline, struct core *core,
			   struct access *access)
{
	book(pipeline, access);
	flight_use_prefetch(&pipeline->flight, core, access);
}

static struct forward *forward_of(struct pipeline *pipeline, uint64_t vaddr)
{
	return &pipeline->forwards[hash(vaddr / WORD_BYTES, FORWARD_BITS)];
}

static void end_load(struct pipeline *pipeline, const struct op *op,
		     uint64_t vaddr)
{
	const struct forward *forward = forward_of(pipeline, vaddr);
	uint64_t data = flight_arrival(&pipeline->flight, vaddr);
	uint64_t at_head = MAX(pipeline->retired, pipeline->now);
	uint64_t *loaded = &pipeline->ready[SLOT_LOADED];

	if (forward->word == vaddr / WORD_BYTES &&
	    forward->committed > pipeline->now)
		data = forward->ready;
	if (data > at_head)
		pipeline->count[LAB_RETIRE_STALL_NS] +=
			rounded_ns(data - at_head);
	data = MAX(data, MAX(pipeline->address_ready, pipeline->now) +
				 OPS_PER_HIT * pipeline->op_ticks);
	*loaded = op == pipeline->accessor ? MAX(*loaded, data) : data;
	pipeline->retired = MAX(pipeline->retired, data);
}

/* Stores are written in order, each once it has retired and has its line. */
static void end_store(struct pipeline *pipeline, const struct op *op,
		      uint64_t vaddr)
{
	uint64_t ready = MAX(operands_ready(pipeline->ready, op),
			     pipeline->address_ready);
	uint64_t arrival = flight_arrival(&pipeline->flight, vaddr);
	uint64_t committed;

	pipeline->retired = MAX(pipeline->retired, ready);
	committed = MAX(MAX(pipeline->retired, arrival),
			committed_at(pipeline, 1));
	/* QEMU makes two of a store of 16 bytes. */
	pipeline->nr_stores += op != pipeline->accessor ||
			       op->reads[0] == SLOT_LOADED;
	pipeline->commits[(pipeline->nr_stores - 1) % MAX_BUFFERS] = committed;
	*forward_of(pipeline, vaddr) = (struct forward){ vaddr / WORD_BYTES,
							 ready, committed };
}

void pipeline_end_access(struct pipeline *pipeline, const struct op *op,
			 uint64_t vaddr, bool store)
{
	if (store)
		end_store(pipeline, op, vaddr);
	else
		end_load(pipeline, op, vaddr);
	pipeline->accessor = op;
	/* With several CPUs QEMU makes one store of it, so the wait is a store's. */
	if (op->fence == FENCE_LOCKED)
		wait_until(pipeline, committed_at(pipeline, 1), true);
}
