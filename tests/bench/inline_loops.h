/* SPDX-License-Identifier: GPL-2.0 */
/* Ways to persist a record. inline.c has them with pmemu_inline.h, and inline_bare.c without. */
#ifndef TESTS_BENCH_INLINE_LOOPS_H
#define TESTS_BENCH_INLINE_LOOPS_H

#include <stdbool.h>

struct way {
	const char *name;
	bool is_ordered;
	int nr_lines;
};

static inline void persist_records(const struct way *way, char *line,
				   const char *end)
{
	while (line < end) {
		for (int i = 0; i < way->nr_lines; i++, line += 64) {
			if (way->is_ordered)
				asm volatile("clflush %0" : "+m"(*line));
			else
				asm volatile("clwb %0" : "+m"(*line));
		}
		asm volatile("mfence" : : : "memory");
	}
}

void persist_bare(const struct way *way, char *start, const char *end);

#endif
