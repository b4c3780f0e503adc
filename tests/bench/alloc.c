// SPDX-License-Identifier: GPL-2.0
/* Small blocks: libpmemu and pmalloc() against malloc(). The status is 1 beyond 2x. */
#include <stdio.h>
#include <stdlib.h>

#include "pmalloc.h"
#include "pmemu.h"
#include "tools/lib/base/samples.h"
#include "tools/lib/base/tsc.h"
#include "types.h"

#define NR_BLOCKS 100000
#define NR_ROUNDS 15
#define LIMIT 2.0

enum {
	MALLOC,
	PMEMU,
	PMALLOC,
	NR_ALLOCATORS
};

/* The ns to allocate a block, write to it and free it, with so many live at once. */
static double time_pairs(int allocator, size_t size, int live)
{
	static char *volatile blocks[NR_BLOCKS];
	double start = pmemu_clock_ns(CLOCK_THREAD_CPUTIME_ID);

	for (int done = 0; done < NR_BLOCKS; done += live) {
		for (int i = 0; i < live; i++) {
			blocks[i] = allocator == MALLOC ? malloc(size) :
				    allocator == PMEMU	? pmemu_malloc(size) :
							  pmalloc(size);
			*blocks[i] = 1;
		}
		for (int i = 0; i < live; i++) {
			if (allocator == MALLOC)
				free(blocks[i]);
			else if (allocator == PMEMU)
				pmemu_free(blocks[i]);
			else
				pfree(blocks[i], size);
		}
	}
	return (pmemu_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start) / NR_BLOCKS;
}

static bool print_row(size_t size, int live)
{
	double rounds[NR_ALLOCATORS][NR_ROUNDS], ns[NR_ALLOCATORS];

	for (int round = 0; round < NR_ROUNDS; round++)
		for (int i = 0; i < NR_ALLOCATORS; i++)
			rounds[i][round] = time_pairs(i, size, live);
	for (int i = 0; i < NR_ALLOCATORS; i++)
		ns[i] = pmemu_summarize(rounds[i], NR_ROUNDS).median;
	printf("%5zu %7d %7.1f ns %11.2fx %8.2fx\n", size, live, ns[MALLOC],
	       ns[PMEMU] / ns[MALLOC], ns[PMALLOC] / ns[MALLOC]);
	return ns[PMEMU] <= LIMIT * ns[MALLOC] &&
	       ns[PMALLOC] <= LIMIT * ns[MALLOC];
}

int main(void)
{
	static const size_t sizes[] = { 16, 64, 256 };
	static const int lives[] = { 1, 100, NR_BLOCKS };
	bool within = true;

	puts("bytes    live     malloc pmemu_malloc   pmalloc");
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		for (size_t j = 0; j < ARRAY_SIZE(lives); j++)
			within &= print_row(sizes[i], lives[j]);
	return !within;
}
