// SPDX-License-Identifier: GPL-2.0
/* The pointer chase that Quartz's benchmarks expect to find in the library. */
#include "tools/libpmemu/nvmemul/chains.h"

#include <numa.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tools/lib/host/placement.h"
#include "tools/lib/base/tsc.h"
#include "tools/libpmemu/nvmemul/start.h"
#include "tools/libpmemu/nvmemul/threads.h"

#define MAX_CHAINS 64
#define BUFFER_SIZE 4096

struct element *element(const struct chain *chain, uint64_t index)
{
	return (struct element *)(chain->elements +
				  index * chain->element_size);
}

static size_t size_of(const struct chain *chain)
{
	return (chain->last + 1) * chain->element_size;
}

/* Sattolo's shuffle, which gives a single cycle. */
static void link_at_random(const struct chain *chain, uint64_t seed)
{
	unsigned short state[3] = { seed, seed >> 16, seed >> 32 };

	for (u64 i = 0; i <= chain->last; i++)
		element(chain, i)->next = i;
	for (u64 i = chain->last; i; i--) {
		struct element *other = element(chain, erand48(state) * i);
		u64 next = other->next;

		other->next = element(chain, i)->next;
		element(chain, i)->next = next;
	}
}

struct chain *alloc_chain(uint64_t seed, uint64_t last, uint64_t element_size,
			  uint64_t cpu_node, uint64_t memory_node)
{
	struct chain *chain = malloc(sizeof(*chain));

	if (!last || element_size < sizeof(struct element) ||
	    last >= SIZE_MAX / element_size)
		stop_program("a chain needs elements, of 8 bytes or more each");
	if (MAX(cpu_node, memory_node) > (u64)pmemu_last_node() ||
	    !pmemu_bind_cpus(cpu_node))
		stop_program(
			"the benchmark wants CPUs on node %d and memory on node %d, and this machine's last node is %d",
			(int)cpu_node, (int)memory_node, pmemu_last_node());
	if (!chain)
		stop_program("out of memory");
	*chain = (struct chain){ last, element_size, NULL };
	chain->elements = numa_alloc_onnode(size_of(chain), memory_node);
	if (!chain->elements)
		stop_program("out of memory for a chain; use fewer elements");
	link_at_random(chain, seed);
	return chain;
}

void read_element(const struct chain *chain, uint64_t index, char *buffer,
		  uint64_t buffer_size)
{
	const char *start = (const char *)element(chain, index);

	for (u64 done = 0; buffer_size && done < chain->element_size;
	     done += buffer_size) {
		memcpy(buffer, start + done,
		       MIN(buffer_size, chain->element_size - done));
		asm volatile("" : : "r"(buffer) : "memory");
	}
}

uint64_t trash_cache(uint64_t nr_words)
{
	u64 *words = reallocarray(NULL, nr_words, sizeof(*words)), sum = 0;
	volatile u64 *kept = words;

	if (!words)
		stop_program("out of memory to clear the cache with");
	for (u64 i = 0; i < nr_words; i++)
		kept[i] = i;
	for (u64 i = 0; i < nr_words; i++)
		sum += kept[i];
	free(words);
	return sum;
}

/* A thread pays what it owes when it enters the kernel. */
static u64 settled_time_ns(void)
{
	getppid();
	return pmemu_monotonic_ns();
}

static u64 time_chase(struct chain *const *chains, int nr_chains, bool reads)
{
	u64 at[MAX_CHAINS] = {}, start = settled_time_ns();
	char buffer[BUFFER_SIZE];

	/* The first chain is back at its start after its last element. */
	do {
		for (int i = 0; i < nr_chains; i++) {
			if (reads)
				read_element(chains[i], at[i], buffer,
					     sizeof(buffer));
			at[i] = element(chains[i], at[i])->next;
		}
	} while (at[0]);
	asm volatile("" : : "r"(at) : "memory");
	return settled_time_ns() - start;
}

int measure_latency2(uint64_t seed, int nr_chains, size_t nr_elements,
		     int element_size, int access_size, int cpu_node,
		     int memory_node)
{
	struct chain *chains[MAX_CHAINS];
	u64 stalled, ns;

	if (nr_chains < 1 || nr_chains > MAX_CHAINS)
		stop_program("give 1 to %d chains", MAX_CHAINS);
	for (int i = 0; i < nr_chains; i++)
		chains[i] = alloc_chain(seed + i, nr_elements, element_size,
					cpu_node, memory_node);
	trash_cache(nr_elements);

	stalled = own_stall_cycles();
	ns = time_chase(chains, nr_chains, access_size > element_size);
	thread_self()->stall_cycles = own_stall_cycles() - stalled;

	for (int i = 0; i < nr_chains; i++) {
		numa_free(chains[i]->elements, size_of(chains[i]));
		free(chains[i]);
	}
	return ns / (nr_elements + 1);
}
