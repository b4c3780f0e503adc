/* SPDX-License-Identifier: GPL-2.0 */
/* What lies behind the caches. The guest's TSC is the host's: times are its ticks. */
#ifndef LAB_PLUGIN_MEMORY_H
#define LAB_PLUGIN_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

#include "tools/lab/panel.h"

#define PAGE_BYTES 4096

/* Set before the guest starts. */
struct machine {
	volatile struct lab_panel *panel;
	const volatile struct lab_page_set *page_sets;
	struct lab_topology topology;
	/* Of each node that has memory. */
	uint64_t node_bytes;
	uint64_t ram_bytes;
	/* An enum lab_place, by CPU and node. */
	uint8_t places[LAB_MAX_CPUS][LAB_MAX_NODES];
};

/* Hidden, which spares the hit path a look-up of its address. */
extern struct machine machine __attribute__((visibility("hidden")));

struct access {
	unsigned int cpu;
	bool store, kernel;
	uint64_t vaddr, paddr;
	uint64_t start;
	/* How long after that it goes out, for want of an address or a buffer. */
	uint64_t lag;
	/* How far the clock is ahead of the core's own time, in which those two are. */
	uint64_t lost;
};

static inline bool in_kernel_half(uint64_t vaddr)
{
	return vaddr >> 63;
}

static inline uint64_t issued_at(const struct access *access)
{
	return access->start + access->lag;
}

/*
 * QEMU 7.2 reports a block's place among its own allocations plus its place in
 * the guest. That puts each node twice as far up as it is, and the panel beyond.
 */
static inline bool is_ram(uint64_t paddr)
{
	return paddr < 2 * machine.ram_bytes - machine.node_bytes;
}

static inline uint64_t ticks(uint64_t ns)
{
	return ns * machine.panel->tsc_khz / 1000000;
}

static inline uint64_t ticks_to_ns(uint64_t nr_ticks)
{
	return nr_ticks * 1000000 / machine.panel->tsc_khz;
}

/* For short times that are added up. */
static inline uint64_t rounded_ns(uint64_t nr_ticks)
{
	return (ticks_to_ns(2 * nr_ticks) + 1) / 2;
}

static inline unsigned int hash(uint64_t key, unsigned int bits)
{
	return key * 0x9e3779b97f4a7c15 >> (64 - bits);
}

static inline volatile __u64 *counts_of(const struct access *access)
{
	volatile struct lab_cpu_counts *own = &machine.panel->cpu[access->cpu];

	return access->kernel ? own->kernel : own->count;
}

/*
 * On behalf of @access, reads the line at @paddr and counts it as @kind, and
 * writes @victim back if it is dirty. Returns the ns from its going out until both
 * are done.
 */
uint64_t memory_fill(const struct access *access, enum lab_count kind,
		     uint64_t paddr, uint64_t victim);

/* Writes the access's own line, whole and without reading it. Returns the ns likewise. */
uint64_t memory_write_through(const struct access *access);

/* Writes back the dirty line at @paddr, for an instruction that waits until it is there. */
uint64_t memory_flush(const struct access *access, uint64_t paddr);

#endif
