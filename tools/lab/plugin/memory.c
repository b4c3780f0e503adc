// SPDX-License-Identifier: GPL-2.0
/*
 * A transfer takes the latency of the line's node. Under a bandwidth limit it
 * also takes its turn in a queue that all CPUs share, and ends no sooner than
 * that turn does. A wait for its bank comes on top of the latency.
 */
#include "tools/lab/plugin/memory.h"

#include <sys/param.h>

#include "tools/lab/plugin/cache.h"
#include "tools/lab/plugin/media.h"
#include "tools/lab/plugin/queue.h"

enum tier {
	TIER_NATIVE,
	TIER_DEVICE,
	TIER_SECOND,
};

struct home {
	unsigned int node;
	enum lab_place place;
	enum tier tier;
};

struct machine machine;

static struct queue read_queue, write_queue;

static uint64_t turn_ns(struct queue *queue, uint64_t kbps,
			const struct access *access)
{
	if (!kbps)
		return 0;
	return ticks_to_ns(take_turn(
		queue, transfer_ticks(media_unit_bytes(), kbps), access));
}

/* As weighted interleaving deals pages out: each memory's are evenly spaced. */
static bool is_dram_page(uint64_t paddr, uint64_t dram_bp)
{
	return dram_bp && paddr / PAGE_BYTES * dram_bp % LAB_WHOLE_BP < dram_bp;
}

static bool is_in_set(uint64_t set, uint64_t paddr)
{
	/* See is_ram() for the gap after each node. */
	uint64_t gaps = paddr / (2 * machine.node_bytes) * machine.node_bytes;
	uint64_t page = (paddr - gaps) / PAGE_BYTES;

	return set <= LAB_NR_PAGE_SETS && page < LAB_MAX_PAGES &&
	       machine.page_sets[set - 1].words[page / 64] >> page % 64 & 1;
}

static enum tier tier_of(const struct access *access, unsigned int node,
			 uint64_t paddr)
{
	const volatile struct lab_device *device = &machine.panel->device;
	uint64_t set = device->page_set, second_set = device->second.page_set;

	if (access->kernel && device->spares_kernel)
		return TIER_NATIVE;
	if (device->second.nodes >> node & 1 ||
	    (second_set && is_in_set(second_set, paddr)))
		return TIER_SECOND;
	if (device->dram_nodes >> node & 1 ||
	    is_dram_page(paddr, device->dram_bp) ||
	    (set && !is_in_set(set, paddr)))
		return TIER_NATIVE;
	return TIER_DEVICE;
}

static struct home home_of(const struct access *access, uint64_t paddr)
{
	struct home home;

	home.node = machine.topology.first_memory +
		    paddr / (2 * machine.node_bytes);
	home.place = machine.places[access->cpu][home.node];
	home.tier = tier_of(access, home.node, paddr);
	return home;
}

/* The latencies of a home that is not native. */
static struct lab_tier latencies_of(struct home home)
{
	const volatile struct lab_panel *panel = machine.panel;

	if (home.tier == TIER_SECOND)
		return panel->device.second;
	return (struct lab_tier){
		.latency_ns = panel->latency_ns,
		.write_latency_ns = panel->device.write_latency_ns,
		.flush_latency_ns = panel->device.flush_latency_ns,
	};
}

static struct home visit_home(const struct access *access, enum lab_count kind,
			      uint64_t paddr)
{
	volatile __u64 *count = counts_of(access);
	struct home home = home_of(access, paddr);

	count[kind]++;
	count[LAB_AT(home.place, kind)]++;
	return home;
}

static uint64_t read_line(const struct access *access, enum lab_count kind,
			  uint64_t paddr)
{
	volatile struct lab_panel *panel = machine.panel;
	struct home home = visit_home(access, kind, paddr);
	uint64_t ns = lab_native_ns(home.place), wait_ns;
	uint64_t device_ns = latencies_of(home).latency_ns;

	panel->cpu[access->cpu].home_reads[home.node]++;
	if (home.tier == TIER_NATIVE)
		return ns;
	if (home.tier == TIER_SECOND)
		return MAX(device_ns, ns);
	if (media_take_buffered(access, paddr, &wait_ns)) {
		if (panel->device.media.buffer_latency_ns)
			device_ns = panel->device.media.buffer_latency_ns;
		return MAX(MAX(device_ns, ns), wait_ns);
	}
	panel->cpu[access->cpu].media_reads++;
	/* A device's latency includes the way to it, and makes nothing faster. */
	ns = MAX(device_ns, ns);
	ns += media_bank_wait_ns(access, paddr);
	wait_ns = turn_ns(&read_queue, panel->device.read_kbps, access);
	ns = MAX(ns, wait_ns);
	media_buffer_block(access, paddr, ns);
	return ns;
}

/* The time of a write that takes @ns on an idle device. */
static uint64_t write_line(const struct access *access, struct home home,
			   uint64_t paddr, uint64_t ns, bool may_merge)
{
	volatile struct lab_panel *panel = machine.panel;
	uint64_t wait_ns;

	panel->cpu[access->cpu].home_writes[home.node]++;
	/* DRAM's controller buffers it, so that nothing waits. */
	if (home.tier == TIER_NATIVE)
		return 0;
	if (home.tier == TIER_SECOND || (may_merge && media_merge_write(paddr)))
		return ns;
	/* It pays now for the block that will be written when it leaves the buffer. */
	panel->cpu[access->cpu].media_writes++;
	ns += media_bank_wait_ns(access, paddr);
	wait_ns = turn_ns(&write_queue, panel->device.write_kbps, access);
	ns = MAX(ns, wait_ns);
	if (panel->device.shares_link)
		wait_ns = turn_ns(&read_queue, panel->device.read_kbps, access);
	return MAX(ns, wait_ns);
}

/*
 * A real last-level cache hashes lines over its slices, and evicts a block's far apart.
 * This small one would evict them together, and they must not merge for that.
 */
static uint64_t evict(const struct access *access, uint64_t paddr)
{
	struct home home = visit_home(access, LAB_WRITEBACKS, paddr);

	return write_line(access, home, paddr,
			  latencies_of(home).write_latency_ns, false);
}

uint64_t memory_fill(const struct access *access, enum lab_count kind,
		     uint64_t paddr, uint64_t victim)
{
	uint64_t read_ns = read_line(access, kind, paddr);
	uint64_t write_ns = victim & CACHE_DIRTY ? evict(access, victim) : 0;

	return MAX(read_ns, write_ns);
}

/* It must reach the memory's controller, which is as far away as for a read. */
uint64_t memory_write_through(const struct access *access)
{
	struct home home = home_of(access, access->paddr);
	const struct lab_tier tier = latencies_of(home);
	uint64_t ns = write_line(access, home, access->paddr,
				 tier.write_latency_ns ?: tier.latency_ns,
				 true);

	counts_of(access)[LAB_NT_LINES]++;
	return MAX(ns, lab_native_ns(home.place));
}

uint64_t memory_flush(const struct access *access, uint64_t paddr)
{
	struct home home = visit_home(access, LAB_WRITEBACKS, paddr);

	return write_line(access, home, paddr,
			  latencies_of(home).flush_latency_ns, true);
}
