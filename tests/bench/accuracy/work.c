// SPDX-License-Identifier: GPL-2.0
#include "tests/bench/accuracy/work.h"

#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Four times the lab's cache. */
#define LINES 16384
#define WORDS_PER_LINE 8

static const volatile uint64_t *zeros;
static __thread uint64_t line;

int64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	syscall(SYS_clock_gettime, clock, &now);
	return ns_of(&now);
}

void pin_to(int cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		err(1, "this workload needs CPU %d", cpu);
}

void map_memory(void)
{
	zeros = mmap(NULL, sizeof(*zeros) * WORDS_PER_LINE * LINES,
		     PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if (zeros == MAP_FAILED)
		err(1, "mmap");
}

/* Adding the word just loaded makes each address wait for the last, with no list. */
void miss(long count)
{
	uint64_t at = line;

	while (count--)
		at = (scatter(at) + zeros[at * WORDS_PER_LINE]) % LINES;
	line = at;
}

void compute(long count)
{
	uint64_t value = 1;

	while (count--) {
		value = value * 6364136223846793005 + 1;
		__asm__ volatile("" : "+r"(value));
	}
}

void work_unevenly(int party, long round, const struct sizes *sizes)
{
	compute(sizes->compute);
	miss(sizes->misses >> (round + party) % 2);
}

struct worker {
	pthread_t id;
	int number;
	void (*body)(int thread, const struct sizes *sizes);
	const struct sizes *sizes;
};

static void *start_worker(void *argument)
{
	const struct worker *worker = argument;

	line = worker->number * 2039 + 1;
	worker->body(worker->number, worker->sizes);
	return NULL;
}

void in_threads(int count, void (*body)(int thread, const struct sizes *sizes),
		const struct sizes *sizes)
{
	struct worker workers[MAX_THREADS];

	for (int i = 0; i < count; i++) {
		workers[i] = (struct worker){ .number = i,
					      .body = body,
					      .sizes = sizes };
		if (pthread_create(&workers[i].id, NULL, start_worker,
				   &workers[i]))
			errx(1, "cannot create a thread");
	}
	for (int i = 0; i < count; i++)
		pthread_join(workers[i].id, NULL);
}
