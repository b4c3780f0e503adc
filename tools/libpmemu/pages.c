// SPDX-License-Identifier: GPL-2.0
#include "tools/libpmemu/pages.h"

#include <limits.h>
#include <linux/mempolicy.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "pmemu.h"
#include "tools/libpmemu/ledger.h"

#define MAX_NODES 1024
#define UNKNOWN_NODE (-2)

u8 *_Atomic page_tags[ADDRESS_SPAN / LEAF_SPAN];

int pmemu_slow_node(void)
{
	static atomic_int node = UNKNOWN_NODE;
	int unknown = UNKNOWN_NODE;

	if (node == UNKNOWN_NODE)
		atomic_compare_exchange_strong(&node, &unknown,
					       ledger_slow_node());
	return node;
}

static void *map(size_t size)
{
	void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	return start == MAP_FAILED ? NULL : start;
}

static char *map_aligned(size_t size, size_t alignment)
{
	char *start = map(size + alignment);
	size_t head;

	if (!start)
		return NULL;
	/* The top of the range, which can merge with the mapping above it. */
	head = alignment - (uintptr_t)start % alignment;
	munmap(start, head);
	if (head < alignment)
		munmap(start + head + size, alignment - head);
	return start + head;
}

static bool add_tags(uintptr_t start, size_t size)
{
	for (size_t i = start / LEAF_SPAN; i <= (start + size - 1) / LEAF_SPAN;
	     i++) {
		u8 *leaf, *none = NULL;

		if (page_tags[i])
			continue;
		leaf = map(LEAF_SPAN / GRAIN_SIZE);
		if (!leaf)
			return false;
		if (!atomic_compare_exchange_strong(&page_tags[i], &none, leaf))
			munmap(leaf, LEAF_SPAN / GRAIN_SIZE);
	}
	return true;
}

static bool bind_to_slow_node(void *start, size_t size)
{
	unsigned long nodes[MAX_NODES / LONG_BIT] = {};
	int node = pmemu_slow_node();

	if (node < 0)
		return true;
	if (node >= MAX_NODES)
		return false;
	nodes[node / LONG_BIT] = BIT(node % LONG_BIT);
	return !syscall(SYS_mbind, start, size, (long)MPOL_BIND, nodes,
			MAX_NODES + 1L, 0L);
}

void *pages_map(size_t size, size_t alignment)
{
	char *start = map_aligned(size, alignment);

	if (!start || (bind_to_slow_node(start, size) &&
		       add_tags((uintptr_t)start, size)))
		return start;
	/* Better no memory than fast memory. */
	munmap(start, size);
	return NULL;
}
