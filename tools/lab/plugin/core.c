// SPDX-License-Identifier: GPL-2.0
/* What a CPU does when a line is not at hand: it prefetches, and it stalls. */
#include "tools/lab/plugin/core.h"

#include <sys/param.h>
#include <x86intrin.h>

/*
 * A miss overlaps this much of the work since the last one. That hides QEMU's own
 * time between two loads, which drifts with the host, from a pointer chase.
 */
#define OVERLAP_NS 30

/* Haswell's store buffer and reorder buffer. */
#define STORE_BUFFER_ENTRIES 42
#define WINDOW_INSTRUCTIONS 192

/* Lines further ahead than this are brought into L3 only. */
#define L2_PREFETCH_LEAD 8

static void stall_until(struct core *core, const struct access *access,
			uint64_t end)
{
	/*
	 * Under --no-spin nothing else counts user time. The stall must pass all the
	 * same, or a fast host would count more cycles than there was time for.
	 */
	if (!machine.panel->watches_user)
		counts_of(access)[LAB_USER_TICKS] += end - access->start;
	core->last_deadline = end - machine.panel->trim_ticks;
	/* The trim must not make the next miss overlap the lines that arrive by now. */
	if (core->l2_busy_until <= end)
		core->l2_busy_until = 0;
	while (__rdtsc() < core->last_deadline)
		;
}

static void keep_l2_busy(struct core *core, const struct access *access,
			 uint64_t ns)
{
	count_pending(&counts_of(access)[LAB_L2_BUSY_NS], &core->l2_busy_until,
		      issued_at(access) + ticks(L2_LOOKUP_NS),
		      issued_at(access) + ticks(ns));
}

uint64_t core_fetch(struct core *core, const struct access *access,
		    uint64_t victim)
{
	volatile __u64 *count = counts_of(access);
	uint64_t ns = memory_fill(
		access, access->store ? LAB_STORE_MISSES : LAB_LOAD_MISSES,
		access->paddr, victim);

	if (access->store) {
		count[LAB_FILL_BUFFER_NS] += ns;
		count[LAB_STORE_MISS_NS] += ns;
	} else {
		count[LAB_FILL_BUFFER_NS] += ns - L1D_LOOKUP_NS;
		count[LAB_L2_MISS_NS] += ns - L2_LOOKUP_NS;
		count[LAB_L3_MISS_NS] += ns - L3_LOOKUP_NS;
	}
	keep_l2_busy(core, access, ns);
	return ns;
}

/* It stops at the page's end, as it cannot know the next physical address. */
bool core_prefetch_next(struct core *core, const struct access *access,
			struct stream *stream, uint64_t *ns)
{
	int64_t offset = (stream->lead + 1) * stream->direction;
	uint64_t paddr = access->paddr + offset * CACHE_LINE;

	if (stream->lead >= stream->depth ||
	    paddr / PAGE_BYTES != access->paddr / PAGE_BYTES)
		return false;
	stream->lead++;
	*ns = 0;
	if (!cache_holds(&core->cache, paddr))
		*ns = memory_fill(
			access,
			stream->lead > L2_PREFETCH_LEAD ? LAB_L3_PREFETCHES :
							  LAB_L2_PREFETCHES,
			paddr, cache_touch(&core->cache, paddr, CACHE_AHEAD));
	keep_l2_busy(core, access, *ns);
	return true;
}

void core_count_late_prefetch(const struct access *access, uint64_t nr_ticks)
{
	volatile __u64 *count = counts_of(access);

	count[LAB_LATE_PREFETCHES]++;
	count[LAB_FILL_BUFFER_NS] += ticks_to_ns(nr_ticks);
}

/* Returns when an earlier prefetch of the access's own line arrives. */
static uint64_t prefetch(struct core *core, const struct access *access)
{
	struct stream *stream;
	uint64_t ns;

	if (!machine.panel->device.prefetches)
		return 0;
	stream = stream_follow(core->streams, access->vaddr / CACHE_LINE,
			       access->start, STREAM_DISTANCE);
	while (core_prefetch_next(core, access, stream, &ns))
		stream->arrival[stream_front(stream) % STREAM_ARRIVALS] =
			access->start + ticks(ns);
	return stream->arrival[stream->line % STREAM_ARRIVALS];
}

/* Stall times are nominal: without a queue, they follow from the misses alone. */
void core_miss(struct core *core, struct access *access, uint64_t victim)
{
	volatile __u64 *count = counts_of(access);
	uint64_t ns;

	access->start = MAX(access->start - ticks(OVERLAP_NS),
			    core->last_deadline);
	ns = core_fetch(core, access, victim);
	if (access->store) {
		count[LAB_STORE_STALL_NS] += ns;
	} else {
		count[LAB_RETIRE_STALL_NS] += ns - L1D_LOOKUP_NS;
		count[LAB_L1D_STALL_NS] += ns - L1D_LOOKUP_NS;
		count[LAB_L2_STALL_NS] += ns - L2_LOOKUP_NS;
		count[LAB_L3_STALL_NS] += ns - L3_LOOKUP_NS;
		count[LAB_L3_PENDING_NS] += ns - L3_LOOKUP_NS;
	}
	if (!access->store && !access->kernel)
		core->backlog = (struct backlog){
			.full_at = count[LAB_STORES_RETIRED] +
				   STORE_BUFFER_ENTRIES,
			.window_end = count[LAB_INSTRUCTIONS] +
				      WINDOW_INSTRUCTIONS,
			.stall_ns = ns - L2_LOOKUP_NS,
		};
	prefetch(core, access);
	stall_until(core, access, access->start + ticks(ns));
}

/* The request beyond L1 is the prefetcher's, so no later level sees a load miss. */
void core_use_prefetch(struct core *core, const struct access *access)
{
	volatile __u64 *count = counts_of(access);
	uint64_t arrival = prefetch(core, access), ns;

	if (arrival <= access->start)
		return;
	core_count_late_prefetch(access, arrival - access->start);
	ns = ticks_to_ns(arrival - access->start);
	if (access->store) {
		count[LAB_STORE_STALL_NS] += ns;
	} else {
		count[LAB_RETIRE_STALL_NS] += ns;
		count[LAB_L1D_STALL_NS] += ns;
	}
	stall_until(core, access, arrival);
}

void core_hold_stores(struct core *core, const struct access *access,
		      uint64_t until)
{
	counts_of(access)[LAB_STORE_STALL_NS] +=
		rounded_ns(until - access->start);
	stall_until(core, access, until);
}
