// SPDX-License-Identifier: GPL-2.0
#include "tests/bench/tiers/walk.h"

#include <stdlib.h>

#include "tests/bench/accuracy/work.h"

static void **line_of(const struct chain *chain, uint64_t line)
{
	uint64_t offset = line * LINE_BYTES;

	return (void **)(chain->pages[offset / PAGE_BYTES] +
			 offset % PAGE_BYTES);
}

void link_chain(struct chain *chain)
{
	uint64_t line = 0;

	for (int i = 1; i < PAGES; i++) {
		int other = lrand48() % (i + 1);
		char *page = chain->pages[i];

		chain->pages[i] = chain->pages[other];
		chain->pages[other] = page;
	}
	/* In the cycle's order, which leaves in the cache what a chase comes to last. */
	do {
		uint64_t next = scatter(line) % LINES;

		*line_of(chain, line) = line_of(chain, next);
		line = next;
	} while (line);
	chain->at = line_of(chain, 0);
}

void make_chain(struct chain *chain, int slow_pct, int second_pct)
{
	int counts[NR_TIERS] = { [SLOW] = PAGES * slow_pct / 100,
				 [SECOND] = PAGES * second_pct / 100 };
	char **page = chain->pages;

	counts[FAST] = PAGES - counts[SLOW] - counts[SECOND];
	for (int tier = 0; tier < NR_TIERS; tier++) {
		char *start = counts[tier] ? map_pages(tier, counts[tier]) :
					     NULL;

		for (int i = 0; i < counts[tier]; i++)
			*page++ = start + i * PAGE_BYTES;
	}
	link_chain(chain);
}

void read_lines(struct stream *stream, long count)
{
	const volatile char *start = stream->start;
	uint64_t line = stream->line;

	while (count--)
		(void)start[line++ % LINES * LINE_BYTES];
	stream->line = line;
}

void write_lines(struct stream *stream, long count)
{
	volatile char *start = stream->start;
	uint64_t line = stream->line;

	while (count--)
		start[line++ % LINES * LINE_BYTES] = 1;
	stream->line = line;
}
