// SPDX-License-Identifier: GPL-2.0
#include "tools/libpmemu/pages.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/mempolicy.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "pmemu.h"
#include "tools/libpmemu/ledger.h"

#define MAX_NODES 1024
#define NOT_ASKED UINT64_MAX

u8 *_Atomic page_tags[ADDRESS_SPAN / LEAF_SPAN];

/* It is asked for once, so that the whole heap is in the same memory. */
static union pmemu_flush_answer placement(void)
{
	static _Atomic u64 word = NOT_ASKED;
	u64 not_asked = NOT_ASKED;

	if (word == NOT_ASKED)
		atomic_compare_exchange_strong(&word, &not_asked,
					       ledger_ask().word);
	return (union pmemu_flush_answer){ .word = word };
}

int pmemu_slow_node(void)
{
	const union pmemu_flush_answer answer = placement();

	return answer.flags & PMEMU_FLUSH_SLOWED ? answer.slow_node : -1;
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

/* Anonymous memory like any other, with an offset by which the module knows it. */
static bool mark_as_slow(void *start, size_t size)
{
	bool is_marked;
	int fd;

	if (!(placement().flags & PMEMU_FLUSH_PMALLOC))
		return true;
	fd = open("/dev/zero", O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	is_marked = mmap(start, size, PROT_READ | PROT_WRITE,
			 MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, fd,
			 PMEMU_PMALLOC_OFFSET) == start;
	close(fd);
	return is_marked;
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

	if (!start ||
	    (mark_as_slow(start, size) && bind_to_slow_node(start, size) &&
	     add_tags((uintptr_t)start, size)))
		return start;
	/* Better no memory than fast memory. */
	munmap(start, size);
	return NULL;
}
