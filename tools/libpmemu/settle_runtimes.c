// SPDX-License-Identifier: GPL-2.0
/*
 * Settles before the calls of OpenMP's runtimes and of MPI, whose threads wait for
 * each other by spinning.
 *
 * The shim must not define these names, as it does libc's. A program that probes for
 * MPI would find it, and Python's modules, which each load a libgomp of their own,
 * would all be sent to one. So the callers are rebound instead.
 */
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include "pmemu.h"
#include "tools/libpmemu/rebind.h"
#include "tools/libpmemu/stubs.h"
#include "types.h"

/* Fortran's bindings of MPI are a library of their own, which calls C's. */
static const char *const prefixes[] = {
	"GOMP_",
	"MPI_",
	"PMPI_",
	"__kmpc_barrier",
	"__kmpc_cancel",
	"__kmpc_copyprivate",
	"__kmpc_critical",
	"__kmpc_dispatch_next",
	"__kmpc_doacross",
	"__kmpc_end_",
	"__kmpc_fork_call",
	"__kmpc_omp_task",
	"__kmpc_ordered",
	"__kmpc_reduce",
	"__kmpc_single",
	"__kmpc_taskloop",
	"omp_set_lock",
	"omp_set_nest_lock",
	"omp_test_",
	"omp_unset_",
};

void *stub_functions[NR_STUBS];

/*
 * The barrier at the end of a parallel region is inside the runtime, so each thread
 * settles as it returns from the region's body. GCC and LLVM start a region differently.
 */
struct gcc_region {
	/* GOMP_parallel_reductions() reads the first word of the body's data. */
	void *reductions;
	void (*body)(void *data);
	void *data;
};

typedef unsigned int gcc_fork(void (*body)(void *data), void *data,
			      unsigned int nr_threads, unsigned int flags);

struct llvm_region {
	void *body;
	size_t nr_variables;
	void **variables;
};

typedef void llvm_fork(void *location, int32_t nr_variables, void *body, ...);

static void *real_parallel, *real_parallel_reductions, *real_fork_call;

static void run_gcc_region(void *data)
{
	const struct gcc_region *region = data;

	region->body(region->data);
	pmemu_settle();
}

static void parallel(void (*body)(void *data), void *data,
		     unsigned int nr_threads, unsigned int flags)
{
	struct gcc_region region = { .body = body, .data = data };

	((gcc_fork *)real_parallel)(run_gcc_region, &region, nr_threads, flags);
}

static unsigned int parallel_reductions(void (*body)(void *data), void *data,
					unsigned int nr_threads,
					unsigned int flags)
{
	struct gcc_region region = { *(void **)data, body, data };

	return ((gcc_fork *)real_parallel_reductions)(run_gcc_region, &region,
						      nr_threads, flags);
}

static void run_llvm_region(int32_t *global_id, int32_t *team_id,
			    const struct llvm_region *region)
{
	size_t nr_arguments = REGISTER_ARGUMENTS + region->nr_variables / 2 * 2;
	void *arguments[nr_arguments];

	arguments[0] = global_id;
	arguments[1] = team_id;
	memcpy(&arguments[2], region->variables,
	       region->nr_variables * sizeof(*arguments));
	call_with(region->body, arguments, nr_arguments);
	pmemu_settle();
}

static void fork_call(void *location, int32_t nr_variables, void *body, ...)
{
	void *variables[nr_variables + 1];
	struct llvm_region region = { body, nr_variables, variables };
	va_list list;

	va_start(list, body);
	for (int32_t i = 0; i < nr_variables; i++)
		variables[i] = va_arg(list, void *);
	va_end(list);
	((llvm_fork *)real_fork_call)(location, 1, run_llvm_region, &region);
}

/* The bodies of the other forks, for loops and sections, end in a call of the runtime. */
static const struct {
	const char *name;
	void *wrapper;
	void **real;
} forks[] = {
	{ "GOMP_parallel", parallel, &real_parallel },
	{ "GOMP_parallel_reductions", parallel_reductions,
	  &real_parallel_reductions },
	{ "__kmpc_fork_call", fork_call, &real_fork_call },
};

/* Gives a free @place to @function. Returns whether it is that function's. */
static bool claim(void **place, void *function)
{
	if (!*place)
		*place = function;
	return *place == function;
}

static void *stub_for(const char *name, void *function)
{
	for (size_t i = 0; i < ARRAY_SIZE(forks); i++)
		if (!strcmp(name, forks[i].name) &&
		    claim(forks[i].real, function))
			function = forks[i].wrapper;
	for (size_t i = 0; i < NR_STUBS; i++)
		if (claim(&stub_functions[i], function))
			return (void *)settling_stubs[i];
	return NULL;
}

static bool is_observable(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (*name == *prefixes[i] &&
		    !strncmp(name, prefixes[i], strlen(prefixes[i])))
			return true;
	return false;
}

__attribute__((constructor)) static void rebind_runtimes(void)
{
	static const struct rebinding settling = { is_observable, stub_for };

	if (starts_with_function("omp_set_lock") ||
	    starts_with_function("MPI_Init"))
		rebind_imports(&settling);
}
