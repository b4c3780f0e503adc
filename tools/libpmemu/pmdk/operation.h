/* SPDX-License-Identifier: GPL-2.0 */
/*
 * PMDK still does the work. Each of its calls is taken apart into a flush or copy
 * that does not drain, and a drain, and those are charged.
 */
#ifndef LIBPMEMU_PMDK_OPERATION_H
#define LIBPMEMU_PMDK_OPERATION_H

#include "tools/libpmemu/pmdk/libpmem_abi.h"
#include "types.h"

/* The real functions of one library. libpmem2's take the same arguments and flags. */
struct library {
	typeof(pmem_flush) *flush, *deep_flush;
	typeof(pmem_drain) *drain;
	typeof(pmem_msync) *msync;
	typeof(pmem_memmove) *memmove;
	typeof(pmem_memset) *memset;
};

enum flush_kind {
	FLUSH,
	DEEP_FLUSH,
	MSYNC,
};

/* Who does a call's work, and whether the program pays for it. */
struct call {
	const struct library *library;
	bool is_charged;
};

#pragma GCC visibility push(hidden)

/* Ends the program, with the @version of @soname that it needs, if there is none. */
void *function_in(const char *soname, const char *version, const char *name);

void drain(struct call call);

/* These drain too, unless @flags say otherwise. The first returns msync's status. */
int flush(struct call call, enum flush_kind kind, const void *address,
	  size_t length, unsigned int flags);
void *move(struct call call, void *to, const void *from, size_t length,
	   unsigned int flags);
void *fill(struct call call, void *to, int byte, size_t length,
	   unsigned int flags);

#pragma GCC visibility pop

#endif
