// SPDX-License-Identifier: GPL-2.0
#include "tests/bench/cost_shim.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <unistd.h>

#include "tests/bench/cost_rig.h"

#define CALLS 100000

typedef int mutex_call(pthread_mutex_t *mutex);

struct instructions {
	double fewest, mean;
};

/* The shim has the same code before each of libc's calls, and this one never varies. */
static struct instructions count_calls(void *library)
{
	const volatile __u64 *count =
		&lab_panel()->cpu[MEASURED_CPU].count[LAB_INSTRUCTIONS];
	mutex_call *try_lock = dlsym(library, "pthread_mutex_trylock");
	pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	struct instructions taken = { .fewest = INFINITY };

	try_lock(&mutex);
	for (int i = 0; i < CALLS; i++) {
		u64 before = *count, spent;

		try_lock(&mutex);
		spent = *count - before;
		taken.fewest = fmin(taken.fewest, spent);
		taken.mean += (double)spent / CALLS;
	}
	return taken;
}

void count_shim(char *const *operands __attribute__((unused)))
{
	struct instructions native, shimmed;
	u32 id;

	MUST_SYS(pin(0, MEASURED_CPU));
	native = count_calls(dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD));
	id = start_target(getpid(), 300, false);
	/* The first round backs off. */
	count_calls(RTLD_DEFAULT);
	shimmed = count_calls(RTLD_DEFAULT);
	if (!read_target(id).accounts.settlements)
		die("nothing settled: preload libpmemu-settle.so");
	stop_everything();

	print_figure("shim", "fewest", shimmed.fewest - native.fewest);
	print_figure("shim", "mean", shimmed.mean - native.fewest);
}
