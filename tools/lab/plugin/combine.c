// SPDX-License-Identifier: GPL-2.0
#include "tools/lab/plugin/combine.h"

#include <sys/param.h>

#include "tools/lab/plugin/cache.h"

bool combiner_merge(struct combiner *combiner, uint64_t vaddr, int bytes)
{
	for (int back = 1; back <= COMBINING_BUFFERS; back++) {
		struct combining_buffer *buffer =
			&combiner->buffers[(combiner->nr_opened - back) %
					   COMBINING_BUFFERS];

		if (buffer->bytes_left > 0 &&
		    buffer->line == vaddr / CACHE_LINE) {
			buffer->bytes_left -= bytes;
			return true;
		}
	}
	return false;
}

uint64_t combiner_room_at(const struct combiner *combiner)
{
	return combiner->buffers[combiner->nr_opened % COMBINING_BUFFERS]
		.free_at;
}

void combiner_open(struct combiner *combiner, const struct access *access,
		   int bytes)
{
	uint64_t ns = memory_write_through(access);

	combiner->buffers[combiner->nr_opened++ % COMBINING_BUFFERS] =
		(struct combining_buffer){
			.line = access->vaddr / CACHE_LINE,
			.bytes_left = CACHE_LINE - bytes,
			.free_at = issued_at(access) + ticks(ns),
		};
}

uint64_t combiner_close(struct combiner *combiner)
{
	uint64_t last = 0;

	if (!combiner->nr_opened)
		return 0;
	for (int i = 0; i < COMBINING_BUFFERS; i++)
		last = MAX(last, combiner->buffers[i].free_at);
	*combiner = (struct combiner){};
	return last;
}
