/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Non-temporal stores. They pass the cache by, and gather in a buffer for each line,
 * which is taken until memory has the line. Only the CPU's own thread touches these.
 */
#ifndef LAB_PLUGIN_COMBINE_H
#define LAB_PLUGIN_COMBINE_H

#include "tools/lab/plugin/memory.h"

/* Skylake's fill buffers. */
#define COMBINING_BUFFERS 10

struct combining_buffer {
	/* Virtual, as only a line's first store looks its address up. */
	uint64_t line;
	/* It takes more stores until this is 0. */
	int bytes_left;
	uint64_t free_at;
};

/* Its buffers are given out in turn. */
struct combiner {
	uint64_t nr_opened;
	struct combining_buffer buffers[COMBINING_BUFFERS];
};

/* Returns whether an open buffer took the store. */
bool combiner_merge(struct combiner *combiner, uint64_t vaddr, int bytes);

/* From when another line can have a buffer. */
uint64_t combiner_room_at(const struct combiner *combiner);

/* Gives the access's line a buffer, and sends it to memory. */
void combiner_open(struct combiner *combiner, const struct access *access,
		   int bytes);

/* For a fence. Returns when memory has all the lines, or 0 if there are none. */
uint64_t combiner_close(struct combiner *combiner);

#endif
