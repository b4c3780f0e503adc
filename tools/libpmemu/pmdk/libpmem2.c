// SPDX-License-Identifier: GPL-2.0
/*
 * In front of libpmem2, which hands out its functions for each mapping. Those that
 * flush cache lines are the same for all. The others flush nothing, or call msync(),
 * and are handed on as they are.
 */
#include <pthread.h>

#include "tools/libpmemu/pmdk/libpmem2_abi.h"
#include "tools/libpmemu/pmdk/operation.h"

#define REAL(name) ((typeof(name) *)function_in("libpmem2.so.1", "1.10", #name))

static struct library libpmem2;
static const struct call charged = { &libpmem2, true };

/* A program may ask for a function at each persist, so the loader is asked once. */
static struct {
	typeof(pmem2_map_get_store_granularity) *granularity;
	typeof(pmem2_get_persist_fn) *persist, *flush;
	typeof(pmem2_get_drain_fn) *drain;
	typeof(pmem2_get_memmove_fn) *memmove, *memcpy;
	typeof(pmem2_get_memset_fn) *memset;
} get;

static void find_getters(void)
{
	get.granularity = REAL(pmem2_map_get_store_granularity);
	get.persist = REAL(pmem2_get_persist_fn);
	get.flush = REAL(pmem2_get_flush_fn);
	get.drain = REAL(pmem2_get_drain_fn);
	get.memmove = REAL(pmem2_get_memmove_fn);
	get.memcpy = REAL(pmem2_get_memcpy_fn);
	get.memset = REAL(pmem2_get_memset_fn);
}

static void take_functions_of(struct pmem2_map *map)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static _Atomic bool is_taken;

	if (is_taken)
		return;
	pthread_mutex_lock(&lock);
	if (!is_taken)
		libpmem2 = (struct library){ .flush = get.flush(map),
					     .drain = get.drain(map),
					     .memmove = get.memmove(map),
					     .memset = get.memset(map) };
	is_taken = true;
	pthread_mutex_unlock(&lock);
}

static bool flushes_lines(struct pmem2_map *map)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, find_getters);
	if (get.granularity(map) != PMEM2_GRANULARITY_CACHE_LINE)
		return false;
	take_functions_of(map);
	return true;
}

static void persist_lines(const void *address, size_t length)
{
	flush(charged, FLUSH, address, length, 0);
}

static void flush_lines(const void *address, size_t length)
{
	flush(charged, FLUSH, address, length, PMEM_F_MEM_NODRAIN);
}

static void drain_lines(void)
{
	drain(charged);
}

static void *move_lines(void *to, const void *from, size_t length,
			unsigned int flags)
{
	return move(charged, to, from, length, flags);
}

static void *fill_lines(void *to, int byte, size_t length, unsigned int flags)
{
	return fill(charged, to, byte, length, flags);
}

#define HAND_OUT(name, getter, function)                            \
	typeof(function) *name(struct pmem2_map *map)               \
	{                                                           \
		return flushes_lines(map) ? function : getter(map); \
	}

HAND_OUT(pmem2_get_persist_fn, get.persist, persist_lines)
HAND_OUT(pmem2_get_flush_fn, get.flush, flush_lines)
HAND_OUT(pmem2_get_drain_fn, get.drain, drain_lines)
HAND_OUT(pmem2_get_memmove_fn, get.memmove, move_lines)
HAND_OUT(pmem2_get_memcpy_fn, get.memcpy, move_lines)
HAND_OUT(pmem2_get_memset_fn, get.memset, fill_lines)
