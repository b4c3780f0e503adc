/* SPDX-License-Identifier: GPL-2.0 */
/* Where the workload's pages come from. What fails exits. */
#ifndef BENCH_TIERS_MEMORY_H
#define BENCH_TIERS_MEMORY_H

#define PAGE_BYTES 4096
/* Of a chain or a stream: four times the lab's cache. */
#define PAGES 256

enum tier {
	FAST,
	SLOW,
	SECOND,
	NR_TIERS
};

extern const char *const tier_names[NR_TIERS];

/* @place is a node's number, or else the path of a file. */
void set_place(enum tier tier, const char *place);

/* A new mapping, whose pages are present and in no other. */
char *map_pages(enum tier tier, int count);

/* One that is never touched. */
void map_unused_page(enum tier tier);

/* Moves the fast ones to the slow node, and the others to the fast node. */
void exchange_pages(char *pages[PAGES]);

#endif
