// SPDX-License-Identifier: GPL-2.0
#include "tests/bench/accuracy/measure.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

struct sizes parse_sizes(int nr_arguments, char *const *arguments)
{
	if (nr_arguments != 3 || atol(arguments[0]) < 1)
		errx(2, "the last three arguments are ROUNDS MISSES COMPUTE");
	return (struct sizes){ atol(arguments[0]), atol(arguments[1]),
			       atol(arguments[2]) };
}

static int64_t used_in_user_ns(void)
{
	struct rusage used;

	getrusage(RUSAGE_SELF, &used);
	return used.ru_utime.tv_sec * 1000000000LL +
	       used.ru_utime.tv_usec * 1000;
}

void measure(void (*run)(const struct sizes *sizes), const struct sizes *sizes)
{
	int64_t user_ns = used_in_user_ns();
	int64_t cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	int64_t elapsed_ns = clock_ns(CLOCK_MONOTONIC);

	run(sizes);
	elapsed_ns = clock_ns(CLOCK_MONOTONIC) - elapsed_ns;
	cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_ns;
	user_ns = used_in_user_ns() - user_ns;
	printf("elapsed_ns %ld\ncpu_ns %ld\nuser_ns %ld\n", elapsed_ns, cpu_ns,
	       user_ns);
}

static int by_value(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) -
	       (*(const int64_t *)a < *(const int64_t *)b);
}

int64_t read_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return ns_of(&now);
}

int64_t *new_times(long count)
{
	int64_t *taken = malloc(count * sizeof(*taken));

	if (!taken)
		err(1, "malloc");
	return memset(taken, 1, count * sizeof(*taken));
}

void print_percentiles(int64_t *taken, long count, double ns_per_unit)
{
	qsort(taken, count, sizeof(*taken), by_value);
	printf("p50_ns %.0f\np99_ns %.0f\np99.9_ns %.0f\n",
	       taken[count / 2] * ns_per_unit,
	       taken[count * 99 / 100] * ns_per_unit,
	       taken[count * 999 / 1000] * ns_per_unit);
}
