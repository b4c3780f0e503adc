/* SPDX-License-Identifier: GPL-2.0 */
/* Chains and streams. Each walk goes on where the last ended, and misses at every line. */
#ifndef BENCH_TIERS_WALK_H
#define BENCH_TIERS_WALK_H

#include <stdint.h>

#include "tests/bench/tiers/memory.h"

#define LINE_BYTES 64
#define LINES (PAGES * PAGE_BYTES / LINE_BYTES)

struct chain {
	char *pages[PAGES];
	void *at;
};

struct stream {
	volatile char *start;
	uint64_t line;
};

/* Shuffles the chain's pages, and makes one cycle of all their lines. */
void link_chain(struct chain *chain);

/* The same, of new pages. Those that the percentages leave are fast. */
void make_chain(struct chain *chain, int slow_pct, int second_pct);

/* Inline, so that a profile gives its misses to the caller. */
static inline __attribute__((always_inline)) void chase(struct chain *chain,
							long steps)
{
	void *at = chain->at;

	while (steps--)
		at = *(void *volatile *)at;
	chain->at = at;
}

void read_lines(struct stream *stream, long count);
void write_lines(struct stream *stream, long count);

#endif
