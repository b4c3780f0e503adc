// SPDX-License-Identifier: GPL-2.0
/*
 * migrant: a program whose pages are there to be moved. It takes orders on stdin, and
 * answers each with the number of its 512 pages that are then on node 1.
 *
 *   map N     take new pages, from node N, and leave them free to move
 *   weave 0   take new pages by weighted interleave over nodes 0 and 1
 *   move N    move them to node N with move_pages()
 *   load N    miss the cache N times in them
 *   touch N   read a line of each, N times over, which the cache can hold
 *   count 0   only answer
 */
#include <err.h>
#include <numaif.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define PAGE 4096
#define NR_PAGES 512
#define SIZE (NR_PAGES * PAGE)
/* An odd number of lines, so that it comes to every one. */
#define STRIDE (1229 * 64)
/* MPOL_WEIGHTED_INTERLEAVE, which Debian 12's headers lack. */
#define WEIGHTED_INTERLEAVE 6

static char *memory;

static void map(int policy, unsigned long nodes)
{
	if (memory)
		munmap(memory, SIZE);
	memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (memory == MAP_FAILED)
		err(1, "mmap");
	madvise(memory, SIZE, MADV_NOHUGEPAGE);
	if (set_mempolicy(policy, &nodes, 8 * sizeof(nodes)))
		err(1, "set_mempolicy");
	for (long at = 0; at < SIZE; at += PAGE)
		memory[at] = 1;
	set_mempolicy(MPOL_DEFAULT, NULL, 0);
}

/* With no @nodes it moves nothing. Returns how many pages are on node 1. */
static int visit_pages(const int *nodes)
{
	static void *pages[NR_PAGES];
	static int status[NR_PAGES];
	int found = 0;

	for (long i = 0; i < NR_PAGES; i++)
		pages[i] = memory + i * PAGE;
	if (move_pages(0, NR_PAGES, pages, nodes, status, MPOL_MF_MOVE) < 0)
		err(1, "move_pages");
	for (int i = 0; i < NR_PAGES; i++)
		found += status[i] == 1;
	return found;
}

static void move(int node)
{
	static int nodes[NR_PAGES];

	for (int i = 0; i < NR_PAGES; i++)
		nodes[i] = node;
	visit_pages(nodes);
}

static void load(const volatile char *start, long count)
{
	for (long i = 0; i < count; i++)
		(void)start[i * STRIDE % SIZE];
}

static void touch(const volatile char *start, long rounds)
{
	for (long i = 0; i < rounds * NR_PAGES; i++)
		(void)start[i % NR_PAGES * PAGE + i % NR_PAGES / 8 * 64];
}

int main(void)
{
	char order[16];
	long number;

	setlinebuf(stdout);
	while (scanf("%15s %ld", order, &number) == 2) {
		if (!strcmp(order, "map"))
			map(MPOL_BIND, 1UL << number);
		else if (!strcmp(order, "weave"))
			map(WEIGHTED_INTERLEAVE, 3);
		else if (!strcmp(order, "move"))
			move(number);
		else if (!strcmp(order, "load"))
			load(memory, number);
		else if (!strcmp(order, "touch"))
			touch(memory, number);
		else if (strcmp(order, "count"))
			errx(2, "there is no order '%s'", order);
		printf("%d\n", visit_pages(NULL));
	}
	return 0;
}
