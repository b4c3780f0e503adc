/* SPDX-License-Identifier: GPL-2.0 */
/* Picks the accesses that a CPU records. Each call is from that CPU's own thread. */
#ifndef LAB_PLUGIN_SAMPLER_H
#define LAB_PLUGIN_SAMPLER_H

#include "tools/lab/plugin/core.h"

#define EVERY_WATCHER 0x0101010101010101ULL

/*
 * QEMU hands a callback one word, so a site packs two things: an instruction's address
 * and its index in its block, or a block's address and its number of instructions.
 */
#define SITE_NUMBER_BITS 16

static inline void *site_of(uint64_t ip, size_t number)
{
	return (void *)(ip << SITE_NUMBER_BITS | number);
}

static inline uint64_t site_ip(const void *site)
{
	return (intptr_t)site >> SITE_NUMBER_BITS;
}

static inline unsigned int site_number(const void *site)
{
	return (uintptr_t)site % (1 << SITE_NUMBER_BITS);
}

static inline bool sampler_watches(unsigned int cpu, uint8_t what)
{
	return __builtin_expect(!!(machine.panel->samplers[cpu].watching &
				   what * EVERY_WATCHER),
				0);
}

static inline bool sampler_is_on(unsigned int cpu)
{
	return sampler_watches(cpu, UINT8_MAX);
}

static inline bool sampler_wants_hits(unsigned int cpu)
{
	return sampler_watches(cpu, LAB_WATCH_STORES | LAB_WATCH_OPS);
}

/* At the start of a block of user code, while ops are watched. */
void sampler_block(struct core *core, unsigned int cpu, const void *site);

/* For an access that the cache's filter took. */
void sampler_hit(struct core *core, unsigned int cpu, uint64_t vaddr,
		 bool store, bool kernel, const void *site);

/* For any other, once it is counted. @old is what cache_touch() returned. */
void sampler_access(struct core *core, const struct access *access,
		    uint64_t old, const void *site);

#endif
