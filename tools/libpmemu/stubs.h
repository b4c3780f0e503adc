/* SPDX-License-Identifier: GPL-2.0 */
/* The calls that C cannot make: those whose number of arguments is not known. */
#ifndef LIBPMEMU_STUBS_H
#define LIBPMEMU_STUBS_H

/* MPI 4 has about 600 functions, and a profiler has its own of each. */
#define NR_STUBS 2048
#define STUB_SIZE 16
#define REGISTER_ARGUMENTS 6

#ifndef __ASSEMBLER__
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Stub N settles, and goes on to function N with the arguments that it was given. */
extern const char settling_stubs[NR_STUBS][STUB_SIZE];
extern void *stub_functions[NR_STUBS];

/* @nr_arguments is even, and at least REGISTER_ARGUMENTS. */
void call_with(void *function, void *const *arguments, size_t nr_arguments);

#pragma GCC visibility pop
#endif

#endif
