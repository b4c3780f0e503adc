// SPDX-License-Identifier: GPL-2.0
/* The loops are in assembly, so that no compiler option adds an access to them. */
#include "tools/lib/trial/loop.h"

#include <cpuid.h>
#include <numaif.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "tools/lib/host/placement.h"

#define LINE 64UL
#define PAGE 4096UL
/* Small pages will do: a second-level TLB holds them all. */
#define SIZE (2UL << 20)
/* It follows the rest, and stays untouched unless a loop needs it. */
#define SPILL_SIZE (8UL << 20)
/* The part of that which takes non-temporal stores. */
#define NT_SIZE (256UL << 10)
#define NR_PAGES (SIZE / PAGE)

/* A prefetcher that fetches a slot's neighbours brings in no other slot. */
#define SLOT (4 * LINE)
#define NR_SLOTS (SIZE / SLOT)
#define SLOTS_PER_PAGE (PAGE / SLOT)

/* With one added, a multiplier of the form 4n + 1 visits every slot in turn. */
#define SCATTER 3533
/* A stream flushes behind itself, where no prefetcher fetches the line again. */
#define STREAM_LAG (2 * PAGE)

static const struct {
	const char *name;
	u64 steps;
} table[PMEMU_NR_LOOPS] = {
	[PMEMU_LOOP_CONTROL] = { "a loop that stays in L1", 128 * NR_SLOTS },
	[PMEMU_LOOP_CHASE] = { "a pointer chase", NR_SLOTS },
	[PMEMU_LOOP_STORES] = { "a loop of scattered stores", NR_SLOTS },
	[PMEMU_LOOP_STREAM] = { "a stream of loads", SIZE / LINE },
	[PMEMU_LOOP_SPILL] = { "a stream of stores", SPILL_SIZE / LINE },
	[PMEMU_LOOP_EVICT] = { "loads that overflow L2", SPILL_SIZE / SLOT },
	[PMEMU_LOOP_NT_STORES] = { "non-temporal stores", NT_SIZE / LINE },
};

/* Each CLFLUSH waits for the last, which would set the pace of a loop. */
static bool has_clflushopt;

#define REPEAT(body)                                                          \
	asm volatile(                                                         \
		".balign 64\n"                                                \
		"1:\n" body "dec %[steps]\n"                                  \
		"jnz 1b\n"                                                    \
		"mfence"                                                      \
		: [at] "+&r"(at), [steps] "+&r"(steps), [used] "=&r"(used)    \
		: [base] "r"(loops->memory), [size] "i"(SIZE),                \
		  [mask] "i"(SIZE - 1), [spill_mask] "i"(SPILL_SIZE - 1),     \
		  [line] "i"(LINE), [slot] "i"(SLOT), [scatter] "i"(SCATTER), \
		  [lag] "i"(STREAM_LAG), [nt_mask] "i"(NT_SIZE - 1)           \
		: "cc", "memory")

#define REPEAT_AND_FLUSH(body)                                         \
	do {                                                           \
		if (has_clflushopt)                                    \
			REPEAT(body "clflushopt (%[base],%[used])\n"); \
		else                                                   \
			REPEAT(body "clflush (%[base],%[used])\n");    \
	} while (0)

void pmemu_loop_run(struct pmemu_loops *loops, enum pmemu_loop loop, u64 steps)
{
	u64 at = loops->position[loop], used;

	switch (loop) {
	case PMEMU_LOOP_CONTROL:
		/* The second line is no slot, and so holds 0. */
		REPEAT("mov %c[line](%[base],%[at]), %[at]\n");
		break;
	case PMEMU_LOOP_CHASE:
		REPEAT_AND_FLUSH("mov %[at], %[used]\n"
				 "mov (%[base],%[at]), %[at]\n");
		break;
	case PMEMU_LOOP_STORES:
		REPEAT_AND_FLUSH("imul %[scatter], %[at]\n"
				 "add %[slot], %[at]\n"
				 "and %[mask], %[at]\n"
				 "mov %[at], 8(%[base],%[at])\n"
				 "mov %[at], %[used]\n");
		break;
	case PMEMU_LOOP_STREAM:
		REPEAT_AND_FLUSH("mov (%[base],%[at]), %[used]\n"
				 "lea -%c[lag](%[at]), %[used]\n"
				 "and %[mask], %[used]\n"
				 "add %[line], %[at]\n"
				 "and %[mask], %[at]\n");
		break;
	case PMEMU_LOOP_EVICT:
		REPEAT("mov %c[size](%[base],%[at]), %[used]\n"
		       "add %[slot], %[at]\n"
		       "and %[spill_mask], %[at]\n");
		break;
	case PMEMU_LOOP_NT_STORES:
		REPEAT(".rept 8\n"
		       "movnti %[at], %c[size](%[base],%[at])\n"
		       "add $8, %[at]\n"
		       ".endr\n"
		       "and %[nt_mask], %[at]\n");
		break;
	default:
		/* Its own lines must leave by eviction, so it flushes others. */
		REPEAT_AND_FLUSH("mov %[at], %c[size](%[base],%[at])\n"
				 "add %[line], %[at]\n"
				 "and %[spill_mask], %[at]\n"
				 "mov %[at], %[used]\n"
				 "and %[mask], %[used]\n");
	}
	loops->position[loop] = at;
}

/* One lap flushes whatever the others left in the caches. */
void pmemu_loop_prime(struct pmemu_loops *loops, enum pmemu_loop loop)
{
	/* Pages that were never written are all the one zero page. */
	if (loop == PMEMU_LOOP_EVICT)
		for (size_t at = 0; at < SPILL_SIZE; at += PAGE)
			loops->memory[SIZE + at] = 1;
	pmemu_loop_run(loops, loop,
		       loop == PMEMU_LOOP_CONTROL ? 1 : table[loop].steps);
}

const char *pmemu_loop_name(enum pmemu_loop loop)
{
	return table[loop].name;
}

u64 pmemu_loop_steps(enum pmemu_loop loop)
{
	return table[loop].steps;
}

static void shuffle(u16 *order, size_t count, unsigned short seed[3])
{
	for (size_t i = 0; i < count; i++) {
		size_t other = nrand48(seed) % (i + 1);

		order[i] = i;
		order[i] = order[other];
		order[other] = i;
	}
}

/*
 * A line that a prefetcher brought in would stay cached until its turn. So the
 * chase sees every other page before it returns to one, and trains none.
 */
static void link_slots(struct pmemu_loops *loops)
{
	u64 *link = &loops->position[PMEMU_LOOP_CHASE];
	u16 pages[NR_PAGES], slots[NR_PAGES][SLOTS_PER_PAGE];
	unsigned short seed[3] = { 1, 2, 3 };

	shuffle(pages, NR_PAGES, seed);
	for (size_t i = 0; i < NR_PAGES; i++)
		shuffle(slots[i], SLOTS_PER_PAGE, seed);
	for (size_t i = 0; i < NR_SLOTS; i++) {
		size_t page = pages[i % NR_PAGES];

		*link = page * PAGE + slots[page][i / NR_PAGES] * SLOT;
		link = (u64 *)(loops->memory + *link);
	}
	*link = loops->position[PMEMU_LOOP_CHASE];
}

static int find_node(char *memory)
{
	void *pages[NR_PAGES];
	int nodes[NR_PAGES];

	for (size_t i = 0; i < NR_PAGES; i++)
		pages[i] = memory + i * PAGE;
	if (move_pages(0, NR_PAGES, pages, NULL, nodes, 0))
		return PMEMU_ANY_NODE;
	for (size_t i = 0; i < NR_PAGES; i++)
		if (nodes[i] < 0 || nodes[i] != nodes[0])
			return PMEMU_ANY_NODE;
	return nodes[0];
}

int pmemu_loops_create(struct pmemu_loops *loops, int node,
		       struct pmemu_error *err)
{
	unsigned int eax, ebx, ecx, edx;

	has_clflushopt = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) &&
			 ebx & bit_CLFLUSHOPT;
	*loops = (struct pmemu_loops){
		.memory = mmap(NULL, SIZE + SPILL_SIZE, PROT_READ | PROT_WRITE,
			       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
	};
	if (loops->memory == MAP_FAILED)
		return pmemu_fail_errno(
			err, "cannot get memory to try the counters on");
	/* Waiting for a huge page could take longer than all the loops. */
	madvise(loops->memory, SIZE + SPILL_SIZE, MADV_NOHUGEPAGE);
	if (node != PMEMU_ANY_NODE)
		pmemu_prefer_range(loops->memory, SIZE, node);
	link_slots(loops);
	if (node != PMEMU_ANY_NODE)
		pmemu_gather_range(loops->memory, SIZE, node);
	loops->node = find_node(loops->memory);
	return 0;
}

void pmemu_loops_destroy(struct pmemu_loops *loops)
{
	munmap(loops->memory, SIZE + SPILL_SIZE);
}
