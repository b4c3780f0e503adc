// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/fit/kernels.h"

#include <string.h>

#include "arch/device.h"

/* Each line of a stream, or each miss of a chase, is a step. */
#define STEPS 8192
#define STREAM_BYTES (STEPS * PMEMU_LINE_BYTES)
#define WORDS_PER_LINE (PMEMU_LINE_BYTES / sizeof(u64))
#define STRIDE_LINES 7
#define CACHED_LINES 64

_Static_assert(STEPS *PMEMU_KERNEL_CHASES *PMEMU_CHASE_STRIDE <=
		       PMEMU_KERNEL_BYTES,
	       "no chase may come to another's lines");

/* Multiplications for a line: far less than DRAM's latency, and nearly as much. */
#define SOME 16
#define MUCH 64

/* clang-format off */
#define STREAMS(name, family)			\
	{ name, family, 0 },			\
	{ name " with some work", family, SOME }, \
	{ name " with much work", family, MUCH }
/* clang-format on */

const struct pmemu_kernel pmemu_kernels[PMEMU_NR_KERNELS] = {
	{ "a pointer chase", PMEMU_FAMILY_CHASES, 1 },
	{ "2 chases at once", PMEMU_FAMILY_CHASES, 2 },
	{ "4 chases at once", PMEMU_FAMILY_CHASES, 4 },
	{ "8 chases at once", PMEMU_FAMILY_CHASES, PMEMU_KERNEL_CHASES },
	STREAMS("a read stream", PMEMU_FAMILY_READS),
	STREAMS("a write stream", PMEMU_FAMILY_WRITES),
	STREAMS("a copy", PMEMU_FAMILY_COPIES),
	STREAMS("a strided read", PMEMU_FAMILY_STRIDES),
	{ "a control in cache", PMEMU_FAMILY_CONTROL, SOME },
};

int pmemu_arena_create(struct pmemu_arena *arena, u32 node,
		       struct pmemu_error *err)
{
	struct pmemu_chase *chase = &arena->chase;

	if (pmemu_chase_create_on(chase, PMEMU_KERNEL_BYTES, node, err))
		return -1;
	for (int i = 0; i < PMEMU_KERNEL_CHASES; i++) {
		arena->starts[i] = chase->position;
		pmemu_chase_run(chase, STEPS);
	}
	return 0;
}

/* Each step waits for the last, and the compiler may not merge them. */
static inline u64 work_on(u64 value, unsigned int work)
{
	while (work--) {
		value = value * 0x5851f42d4c957f2d + 1;
		__asm__ volatile("" : "+r"(value));
	}
	return value;
}

static void chase_at_once(const struct pmemu_arena *arena, unsigned int count)
{
	void *links[PMEMU_KERNEL_CHASES];

	memcpy(links, arena->starts, sizeof(links));
	for (unsigned int step = 0; step < STEPS; step++) {
		void **link = &links[step & (count - 1)];

		*link = *(void *volatile *)*link;
	}
}

/* It wraps around after @nr_lines, a power of two. */
static void read_lines(const volatile u64 *words, size_t stride,
		       size_t nr_lines, unsigned int work)
{
	u64 value = 0;

	for (size_t line = 0; line < STEPS * stride; line += stride)
		value = work_on(
			value + words[(line & (nr_lines - 1)) * WORDS_PER_LINE],
			work);
}

/* A line's first word may be a link. With no @from, it reads nothing. */
static void write_lines(volatile u64 *to, const volatile u64 *from,
			unsigned int work)
{
	u64 value = 0;

	for (size_t word = 1; word < STEPS * WORDS_PER_LINE;
	     word += WORDS_PER_LINE) {
		value = work_on(from ? value + from[word] : value, work);
		to[word] = value;
	}
}

void pmemu_kernel_prime(const struct pmemu_kernel *kernel,
			struct pmemu_arena *arena)
{
	static const size_t bytes[PMEMU_NR_FAMILIES] = {
		[PMEMU_FAMILY_CHASES] = PMEMU_KERNEL_BYTES,
		[PMEMU_FAMILY_READS] = STREAM_BYTES,
		[PMEMU_FAMILY_WRITES] = STREAM_BYTES,
		[PMEMU_FAMILY_COPIES] = 2 * STREAM_BYTES,
		[PMEMU_FAMILY_STRIDES] = STRIDE_LINES * STREAM_BYTES,
	};

	pmemu_chase_flush(&arena->chase, bytes[kernel->family]);
	if (kernel->family == PMEMU_FAMILY_CONTROL)
		pmemu_kernel_run(kernel, arena);
}

void pmemu_kernel_run(const struct pmemu_kernel *kernel,
		      struct pmemu_arena *arena)
{
	const size_t all_lines = PMEMU_KERNEL_BYTES / PMEMU_LINE_BYTES;
	u64 *words = (u64 *)arena->chase.memory;

	switch (kernel->family) {
	case PMEMU_FAMILY_CHASES:
		chase_at_once(arena, kernel->size);
		break;
	case PMEMU_FAMILY_READS:
		read_lines(words, 1, all_lines, kernel->size);
		break;
	case PMEMU_FAMILY_WRITES:
		write_lines(words, NULL, kernel->size);
		break;
	case PMEMU_FAMILY_COPIES:
		write_lines(words + STEPS * WORDS_PER_LINE, words,
			    kernel->size);
		break;
	case PMEMU_FAMILY_STRIDES:
		read_lines(words, STRIDE_LINES, all_lines, kernel->size);
		break;
	default:
		read_lines(words, 1, CACHED_LINES, kernel->size);
	}
}
