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

struct home {
	unsigned int node;
	enum lab_place place;
	bool slow;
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

static struct home visit_home(const struct access *access, enum lab_count kind,
			      uint64_t paddr)
{
	const volatile struct lab_device *device = &machine.panel->device;
	volatile __u64 *count = counts_of(access);
	struct home home;

	home.node = machine.topology.first_memory +
		    paddr / (2 * machine.node_bytes);
	home.place = machine.places[access->cpu][home.node];
	home.slow = !(device->dram_nodes >> home.node & 1) &&
		    !(access->kernel && device->spares_kernel);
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
	uint64_t device_ns = panel->latency_ns;

	panel->cpu[access->cpu].home_reads[home.node]++;
	if (!home.slow)
		return ns;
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

/* DRAM's controller buffers a write-back, so that nothing waits for it. */
static uint64_t write_line(const struct access *access, uint64_t paddr)
{
	volatile struct lab_panel *panel = machine.panel;
	struct home home = visit_home(access, LAB_WRITEBACKS, paddr);
	uint64_t ns = panel->device.write_latency_ns, wait_ns;

	panel->cpu[access->cpu].home_writes[home.node]++;
	if (!home.slow)
		return 0;
	if (media_merge_write(paddr))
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

uint64_t memory_fill(const struct access *access, enum lab_count kind,
		     uint64_t paddr, uint64_t victim)
{
	uint64_t read_ns = read_line(access, kind, paddr);
	uint64_t write_ns = victim & CACHE_DIRTY ? write_line(access, victim) :
						   0;

	return MAX(read_ns, write_ns);
}
