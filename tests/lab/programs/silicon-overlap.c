// SPDX-License-Identifier: GPL-2.0
/*
 * silicon-overlap LOOP
 *
 * Runs a loop of misses, and prints what the lab counted for this CPU meanwhile.
 * The loops are in assembly, as their dependences are the point.
 */
#include <err.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lab/labctl/map.h"
#include "types.h"

#define MISSES 4096
/* Every other line, which no prefetcher follows. */
#define STRIDE 128
/* The second half only pushes the first out of the cache. */
#define LINKS (2 * MISSES)
#define CHASES 8

struct link {
	struct link *next;
	uint64_t coin;
} __attribute__((aligned(STRIDE)));

static struct link links[LINKS];

/* The body has the link in RAX, and its number in RCX. */
#define LOOP(name, body)                                              \
	static void name(void)                                        \
	{                                                             \
		struct link *link = links, *spare = NULL;             \
		uint64_t number = 0;                                  \
                                                                      \
		asm volatile("1: " body "; inc %1; cmp %3, %1; jb 1b" \
			     : "+a"(link), "+c"(number), "+m"(spare)  \
			     : "i"(MISSES)                            \
			     : "rdx", "xmm0", "cc", "memory");        \
	}

#define NEXT "; add $128, %0"

LOOP(chase, "mov (%0), %0")
LOOP(through_stack, "mov (%0), %%rdx; mov %%rdx, %2; mov %2, %0")
LOOP(through_vector, "movdqa (%0), %%xmm0; movq %%xmm0, %0")
LOOP(through_flags, "cmpq $0, (%0); sbb %%rdx, %%rdx; add %%rdx, %0" NEXT)
LOOP(second_word, "mov 8(%0), %%rdx; mov (%0), %0")
LOOP(independent, "mov (%0), %%rdx" NEXT)
LOOP(summed, "add (%0), %%rdx" NEXT)
LOOP(zeroed, "mov (%0), %%rdx; xor %%edx, %%edx; add %%rdx, %0" NEXT)
LOOP(fenced, "mov (%0), %%rdx; lfence" NEXT)
LOOP(locked, "lock incq 8(%0)" NEXT)
LOOP(far_apart, "mov (%0), %%rdx; .rept 96; nop; .endr" NEXT)
LOOP(predictable, "cmpq $0, (%0); je 2f; nop; 2:" NEXT)
LOOP(unpredictable, "cmpq $0, 8(%0); je 2f; nop; 2:" NEXT)
LOOP(stores, "mov %1, 8(%0)" NEXT)
LOOP(scan, "mov (%0), %%rdx; add $64, %0")

static void eight_chases(void)
{
	struct link *at[CHASES];

	for (int i = 0; i < CHASES; i++)
		at[i] = &links[i * MISSES / CHASES];
	for (int i = 0; i < MISSES; i++)
		asm volatile("mov (%0), %0" : "+r"(at[i % CHASES]));
}

#define ROW(name)           \
	{                   \
#name, name \
	}

static const struct {
	const char *name;
	void (*run)(void);
} loops[] = {
	ROW(chase),	    ROW(through_stack), ROW(through_vector),
	ROW(through_flags), ROW(second_word),	ROW(independent),
	ROW(summed),	    ROW(zeroed),	ROW(fenced),
	ROW(locked),	    ROW(far_apart),	ROW(predictable),
	ROW(unpredictable), ROW(stores),	ROW(scan),
	ROW(eight_chases),
};

static const struct {
	const char *name;
	enum lab_count count;
} shown[] = {
	{ "load_misses", LAB_LOAD_MISSES },
	{ "l1d_stall_ns", LAB_L1D_STALL_NS },
	{ "l3_stall_ns", LAB_L3_STALL_NS },
	{ "store_stall_ns", LAB_STORE_STALL_NS },
	{ "retire_stall_ns", LAB_RETIRE_STALL_NS },
	{ "fill_buffer_ns", LAB_FILL_BUFFER_NS },
};

static void count(void (*run)(void))
{
	const volatile __u64 *now = lab_panel()->cpu[sched_getcpu()].count;
	__u64 before[LAB_NR_COUNTS], after[LAB_NR_COUNTS];

	for (int i = 0; i < LINKS; i++)
		links[i] = (struct link){ &links[i + 1], lrand48() % 2 };
	asm volatile("mfence" ::: "memory");
	for (int i = 0; i < LAB_NR_COUNTS; i++)
		before[i] = now[i];
	run();
	asm volatile("mfence" ::: "memory");
	for (int i = 0; i < LAB_NR_COUNTS; i++)
		after[i] = now[i];
	for (size_t i = 0; i < ARRAY_SIZE(shown); i++)
		printf("%s %llu\n", shown[i].name,
		       after[shown[i].count] - before[shown[i].count]);
}

int main(int argc, char **argv)
{
	for (size_t i = 0; argc == 2 && i < ARRAY_SIZE(loops); i++)
		if (!strcmp(argv[1], loops[i].name)) {
			count(loops[i].run);
			return 0;
		}
	errx(2, "usage: silicon-overlap LOOP");
}
