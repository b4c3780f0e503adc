// SPDX-License-Identifier: GPL-2.0
#include "tests/bench/cost_shim.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <unistd.h>

#include "tests/bench/cost_rig.h"

#define CALLS 100000

typedef int call(long first, void *second);

struct instructions {
	double fewest, mean;
};

static struct instructions count_calls(call *function, long first, void *second)
{
	const volatile __u64 *count =
		&lab_panel()->cpu[MEASURED_CPU].count[LAB_INSTRUCTIONS];
	struct instructions taken = { .fewest = INFINITY };

	for (int i = 0; i < CALLS; i++)
		function(first, second);
	for (int i = 0; i < CALLS; i++) {
		u64 before = *count, spent;

		function(first, second);
		spent = *count - before;
		taken.fewest = fmin(taken.fewest, spent);
		taken.mean += (double)spent / CALLS;
	}
	return taken;
}

static void compare(const char *subject, const char *name, long first,
		    void *second)
{
	void *libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
	struct instructions native = count_calls(dlsym(libc, name), first,
						 second);
	struct instructions shimmed = count_calls(dlsym(RTLD_DEFAULT, name),
						  first, second);

	print_figure(subject, "fewest", shimmed.fewest - native.fewest);
	print_figure(subject, "mean", shimmed.mean - native.fewest);
}

/* The shim has the same code before each clock, and before each lock. */
void count_shim(char *const *operands __attribute__((unused)))
{
	pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	struct timespec now;
	u32 id;

	MUST_SYS(pin(0, MEASURED_CPU));
	id = start_target(getpid(), 300, false);
	compare("shim.clock", "clock_gettime", CLOCK_MONOTONIC_COARSE, &now);
	compare("shim.lock", "pthread_mutex_trylock", (long)&mutex, NULL);
	if (!read_target(id).accounts.settlements)
		die("nothing settled: preload libpmemu-settle.so");
	stop_everything();
}
