// SPDX-License-Identifier: GPL-2.0
#include "tests/bench/accuracy/measure.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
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
