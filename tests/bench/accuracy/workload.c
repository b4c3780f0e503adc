// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: workload KIND ROUNDS MISSES COMPUTE
 *
 * Prints its figures as lines "NAME_ns N". It knows nothing of the lab, and of
 * pmemu only settle().
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/bench/accuracy/measure.h"
#include "types.h"

static void run_phases(const struct sizes *sizes)
{
	for (long round = 0; round < sizes->rounds; round++) {
		compute(sizes->compute);
		miss(sizes->misses);
	}
}

static void run_calls(const struct sizes *sizes)
{
	for (long round = 0; round < sizes->rounds; round++) {
		miss(sizes->misses);
		getppid();
	}
}

static void phases_thread(int thread __attribute__((unused)),
			  const struct sizes *sizes)
{
	run_phases(sizes);
}

static void run_threads(const struct sizes *sizes)
{
	in_threads(MAX_THREADS, phases_thread, sizes);
}

static int64_t read_tsc(void)
{
	settle();
	return __builtin_ia32_rdtsc();
}

/* One by one, in the units of now(), whose rate the whole run gives. */
static inline void time_look_ups(const struct sizes *sizes,
				 int64_t (*now)(void))
{
	int64_t *taken = new_times(sizes->rounds);
	int64_t start_ns, start;
	double ns_per_unit;

	start_ns = clock_ns(CLOCK_MONOTONIC);
	start = now();
	for (long round = 0; round < sizes->rounds; round++) {
		int64_t before = now();

		miss(sizes->misses);
		taken[round] = now() - before;
	}
	ns_per_unit = clock_ns(CLOCK_MONOTONIC) - start_ns;
	ns_per_unit /= now() - start;

	print_percentiles(taken, sizes->rounds, ns_per_unit);
	free(taken);
}

/* Times a call that finds no debt. Enough misses or computing keep the back-off away. */
static void run_settlements(const struct sizes *sizes)
{
	int64_t *taken = new_times(sizes->rounds);

	for (long round = 0; round < sizes->rounds; round++) {
		int64_t before;

		if (sizes->misses) {
			miss(sizes->misses);
			settle();
		}
		compute(sizes->compute);
		before = read_clock();
		settle();
		taken[round] = read_clock() - before;
	}
	print_percentiles(taken, sizes->rounds, 1);
	free(taken);
}

static void run_index(const struct sizes *sizes)
{
	time_look_ups(sizes, read_clock);
}

static void run_tsc_index(const struct sizes *sizes)
{
	time_look_ups(sizes, read_tsc);
}

static const struct {
	const char *name;
	void (*run)(const struct sizes *sizes);
} kinds[] = {
	{ "phases", run_phases },
	{ "calls", run_calls },
	{ "threads", run_threads },
	{ "index", run_index },
	{ "tsc-index", run_tsc_index },
	{ "settlements", run_settlements },
	{ "mutex", run_mutex },
	{ "outside", run_outside },
	{ "rwlock", run_rwlock },
	{ "pthread-spinlock", run_pthread_spinlock },
	{ "spinlock", run_spinlock },
	{ "ticket-lock", run_ticket_lock },
	{ "queue", run_queue },
	{ "pthread-barrier", run_pthread_barrier },
	{ "pipe", run_pipe },
};

int main(int argc, char **argv)
{
	struct sizes sizes = parse_sizes(argc - 2, argv + 2);

	for (size_t kind = 0; kind < ARRAY_SIZE(kinds); kind++) {
		if (strcmp(kinds[kind].name, argv[1]))
			continue;
		map_memory();
		measure(kinds[kind].run, &sizes);
		return 0;
	}
	errx(2, "no workload is called %s", argv[1]);
}
