// SPDX-License-Identifier: GPL-2.0
#include "tools/lab/plugin/flight.h"

#include <sys/param.h>

/*
 * Loads that can wait for an address or a fill buffer, as in a scheduler. It also
 * bounds how long an interrupt waits for the misses that QEMU has already run.
 */
#define UNISSUED_LOADS 16

static uint64_t free_at(const struct buffers *buffers, unsigned int size)
{
	return buffers->free_at[(buffers->nr_taken - size) % MAX_BUFFERS];
}

static void take(struct buffers *buffers, uint64_t until)
{
	buffers->free_at[buffers->nr_taken++ % MAX_BUFFERS] = until;
}

static void wait_for_buffer(struct access *access,
			    const struct buffers *buffers, unsigned int size)
{
	access->lag = MAX(issued_at(access), free_at(buffers, size)) -
		      access->start;
}

static void expect(struct flight *flight, uint64_t line, uint64_t time)
{
	flight->arrivals[hash(line, ARRIVAL_BITS)] = (struct arrival){ line,
								       time };
}

static const struct waiting_load *load_at(const struct flight *flight,
					  uint64_t number)
{
	return &flight->loads[number % MAX_BUFFERS];
}

/* Returns whether any load is still in flight at @time. */
static bool forget_loads_done(struct flight *flight, uint64_t time)
{
	while (flight->first_load != flight->nr_loads &&
	       load_at(flight, flight->first_load)->done <= time)
		flight->first_load++;
	return flight->first_load != flight->nr_loads;
}

static void hold_fill_buffer(struct flight *flight, const struct access *access,
			     uint64_t done, bool is_prefetched)
{
	uint64_t issue = issued_at(access);

	take(&flight->fill_buffers, done);
	expect(flight, access->vaddr / CACHE_LINE, done);
	if (access->store)
		return;
	forget_loads_done(flight, access->start);
	flight->loads[flight->nr_loads++ % MAX_BUFFERS] =
		is_prefetched ?
			(struct waiting_load){
				{ issue, UINT64_MAX, UINT64_MAX }, done
			} :
			(struct waiting_load){ { issue + ticks(L1D_LOOKUP_NS),
						 issue + ticks(L2_LOOKUP_NS),
						 issue + ticks(L3_LOOKUP_NS) },
					       done };
}

/* A prefetcher does not wait for the queue: it tries again at the next use. */
static void prefetch(struct flight *flight, struct core *core,
		     const struct access *access)
{
	const struct uarch *uarch = flight->uarch;
	uint64_t issue = issued_at(access), ns;
	struct stream *stream;

	if (!machine.panel->device.prefetches)
		return;
	stream = stream_follow(core->streams, access->vaddr / CACHE_LINE,
			       access->start, uarch->prefetch_distance);
	while (free_at(&flight->l2_queue, uarch->l2_queue) <= issue &&
	       core_prefetch_next(core, access, stream, &ns)) {
		if (!ns)
			continue;
		take(&flight->l2_queue, issue + ticks(ns));
		expect(flight, stream_front(stream), issue + ticks(ns));
	}
}

void flight_miss(struct flight *flight, struct core *core,
		 struct access *access, uint64_t victim)
{
	uint64_t done;

	wait_for_buffer(access, &flight->fill_buffers,
			flight->uarch->fill_buffers);
	wait_for_buffer(access, &flight->l2_queue, flight->uarch->l2_queue);
	done = issued_at(access) + ticks(core_fetch(core, access, victim));
	take(&flight->l2_queue, done);
	hold_fill_buffer(flight, access, done, false);
	if (!access->store)
		count_pending(&counts_of(access)[LAB_L3_PENDING_NS],
			      &flight->pending_until,
			      issued_at(access) + ticks(L3_LOOKUP_NS), done);
	prefetch(flight, core, access);
}

void flight_use_prefetch(struct flight *flight, struct core *core,
			 struct access *access)
{
	uint64_t arrival = flight_arrival(flight, access->vaddr);

	if (arrival > issued_at(access)) {
		wait_for_buffer(access, &flight->fill_buffers,
				flight->uarch->fill_buffers);
		arrival = MAX(arrival, issued_at(access));
		core_count_late_prefetch(access, arrival - issued_at(access));
		hold_fill_buffer(flight, access, arrival, true);
	}
	prefetch(flight, core, access);
}

uint64_t flight_room_at(const struct flight *flight)
{
	return load_at(flight, flight->nr_loads - flight->uarch->fill_buffers -
				       UNISSUED_LOADS)
		->done;
}

/* For how long before @until, and since @from, some load has missed @level. */
static uint64_t time_missed(const struct flight *flight, enum level level,
			    uint64_t from, uint64_t until)
{
	uint64_t since = until;

	for (uint64_t i = flight->first_load;
	     since > from && i != flight->nr_loads; i++)
		if (load_at(flight, i)->done >= since)
			since = MIN(since, load_at(flight, i)->missed[level]);
	return until - MAX(since, from);
}

void flight_count_stall(struct flight *flight, volatile __u64 *count,
			uint64_t from, uint64_t until, bool on_stores)
{
	uint64_t stalled[NR_LEVELS] = { 0 };

	for (uint64_t at = from, end;
	     at < until && forget_loads_done(flight, at); at = end) {
		end = MIN(until, load_at(flight, flight->first_load)->done);
		for (int level = 0; level < NR_LEVELS; level++)
			stalled[level] += time_missed(flight, level, at, end);
	}
	count[LAB_L1D_STALL_NS] += rounded_ns(stalled[LEVEL_L1D]);
	count[LAB_L2_STALL_NS] += rounded_ns(stalled[LEVEL_L2]);
	count[LAB_L3_STALL_NS] += rounded_ns(stalled[LEVEL_L3]);
	if (!on_stores)
		return;
	count[LAB_BACKLOG_STALL_NS] += rounded_ns(stalled[LEVEL_L1D]);
	count[LAB_STORE_STALL_NS] +=
		rounded_ns(until - from - stalled[LEVEL_L1D]);
}
