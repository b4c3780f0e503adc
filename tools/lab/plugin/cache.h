/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One CPU's cache: 256 KB, 8 ways, write-back, least recently used out first.
 * Finding a physical address is dear, so a filter of recent virtual lines goes
 * in front.
 */
#ifndef LAB_PLUGIN_CACHE_H
#define LAB_PLUGIN_CACHE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define CACHE_LINE 64
#define CACHE_WAYS 8
#define CACHE_SETS 512
#define CACHE_FILTER_LINES 128

/* An entry is a line's address, with these in its low bits. */
#define CACHE_DIRTY 1
/* Prefetched, and not used since. */
#define CACHE_AHEAD 2

struct cache {
	uint64_t filter[CACHE_FILTER_LINES];
	/* The most recent first. */
	uint64_t set[CACHE_SETS][CACHE_WAYS];
};

static inline bool same_line(uint64_t a, uint64_t b)
{
	return (a ^ b) < CACHE_LINE;
}

static inline uint64_t cache_entry(uint64_t address, unsigned int flags)
{
	return address / CACHE_LINE * CACHE_LINE | flags;
}

/* Due whenever the address space may have changed. */
static inline void cache_clear_filter(struct cache *cache)
{
	memset(cache->filter, 0, sizeof(cache->filter));
}

/* A line's first store gets through, so that it makes the line dirty. */
static inline bool cache_filter_hit(struct cache *cache, uint64_t vaddr,
				    bool store)
{
	uint64_t *slot =
		&cache->filter[vaddr / CACHE_LINE % CACHE_FILTER_LINES];

	if ((*slot | !store) == cache_entry(vaddr, CACHE_DIRTY))
		return true;
	*slot = cache_entry(vaddr, store);
	return false;
}

static inline bool cache_holds(const struct cache *cache, uint64_t paddr)
{
	const uint64_t *set = cache->set[paddr / CACHE_LINE % CACHE_SETS];

	for (int way = 0; way < CACHE_WAYS; way++)
		if (same_line(set[way], paddr))
			return true;
	return false;
}

/*
 * Puts the line at the front of its set. Returns the entry that made way: the
 * line's own on a hit, and the victim's on a miss.
 */
static inline uint64_t cache_touch(struct cache *cache, uint64_t paddr,
				   unsigned int flags)
{
	uint64_t *set = cache->set[paddr / CACHE_LINE % CACHE_SETS];
	uint64_t moving = cache_entry(paddr, flags);

	for (int way = 0; way < CACHE_WAYS; way++) {
		uint64_t displaced = set[way];

		set[way] = moving;
		moving = displaced;
		if (same_line(displaced, paddr)) {
			set[0] |= displaced & CACHE_DIRTY;
			break;
		}
	}
	return moving;
}

/* Returns the line's entry, or 0 if the cache had none. */
static inline uint64_t cache_drop(struct cache *cache, uint64_t vaddr,
				  uint64_t paddr)
{
	uint64_t *set = cache->set[paddr / CACHE_LINE % CACHE_SETS];

	cache->filter[vaddr / CACHE_LINE % CACHE_FILTER_LINES] = 0;
	for (int way = 0; way < CACHE_WAYS; way++) {
		uint64_t entry = set[way];

		if (!same_line(entry, paddr))
			continue;
		memmove(&set[way], &set[way + 1],
			(CACHE_WAYS - 1 - way) * sizeof(*set));
		set[CACHE_WAYS - 1] = 0;
		return entry;
	}
	return 0;
}

#endif
