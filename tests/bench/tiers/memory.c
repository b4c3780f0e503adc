// SPDX-License-Identifier: GPL-2.0
#include "tests/bench/tiers/memory.h"

#include <err.h>
#include <fcntl.h>
#include <numaif.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_NODE 63

const char *const tier_names[NR_TIERS] = { "fast", "slow", "second" };

static struct place {
	const char *name;
	/* -1 for a file. */
	int node;
	int fd;
	off_t used, size;
} places[NR_TIERS] = { [FAST].name = "0" };

void set_place(enum tier tier, const char *name)
{
	struct place *place = &places[tier];

	place->name = name;
	if (!name[strspn(name, "0123456789")]) {
		if (strtoul(name, NULL, 10) > MAX_NODE)
			errx(2, "a node is 0 to %d, not %s", MAX_NODE, name);
		place->node = atoi(name);
		return;
	}
	place->node = -1;
	place->fd = open(name, O_RDWR | O_CLOEXEC);
	if (place->fd < 0)
		err(1, "%s", name);
	place->size = lseek(place->fd, 0, SEEK_END);
}

static struct place *place_of(enum tier tier)
{
	if (!places[tier].name)
		errx(2, "no option says where the %s memory is",
		     tier_names[tier]);
	return &places[tier];
}

static char *map_file(const struct place *place, size_t size)
{
	char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED,
			   place->fd, place->used);

	if (start == MAP_FAILED)
		err(1, "cannot map %s", place->name);
	return start;
}

static char *map_node(const struct place *place, size_t size)
{
	unsigned long nodes = 1UL << place->node;
	char *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (start == MAP_FAILED ||
	    mbind(start, size, MPOL_BIND, &nodes, MAX_NODE + 2, 0))
		err(1, "cannot map memory of node %s", place->name);
	/* Neighbours may merge, and a huge page would move as one. */
	madvise(start, size, MADV_NOHUGEPAGE);
	return start;
}

static char *map(const struct place *place, size_t size)
{
	return place->node < 0 ? map_file(place, size) : map_node(place, size);
}

char *map_pages(enum tier tier, int count)
{
	struct place *place = place_of(tier);
	size_t size = (size_t)count * PAGE_BYTES;
	char *start = map(place, size);

	place->used += size;
	/* The lab would not know the pages that a file gains. */
	if (place->node < 0 && place->used > place->size)
		errx(1, "%s is too short: truncate -s 4M", place->name);
	for (size_t at = 0; at < size; at += PAGE_BYTES)
		start[at] = 0;
	return start;
}

void map_unused_page(enum tier tier)
{
	map(place_of(tier), PAGE_BYTES);
}

void exchange_pages(char *pages[PAGES])
{
	int fast = place_of(FAST)->node, slow = place_of(SLOW)->node;
	int from[PAGES], to[PAGES], status[PAGES];

	if (fast < 0 || slow < 0)
		errx(2, "pages move between nodes, not files");
	if (move_pages(0, PAGES, (void **)pages, NULL, from, 0))
		err(1, "move_pages");
	for (int i = 0; i < PAGES; i++)
		to[i] = from[i] == fast ? slow : fast;
	if (move_pages(0, PAGES, (void **)pages, to, status, MPOL_MF_MOVE) < 0)
		err(1, "move_pages");
	if (memcmp(status, to, sizeof(to)))
		errx(1, "some pages did not move");
}
