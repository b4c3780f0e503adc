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

static bool flushes_lines(struct pmem2_map *map)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	struct library found;

	if (REAL(pmem2_map_get_store_granularity)(map) !=
	    PMEM2_GRANULARITY_CACHE_LINE)
		return false;
	found = (struct library){ .flush = REAL(pmem2_get_flush_fn)(map),
				  .drain = REAL(pmem2_get_drain_fn)(map),
				  .memmove = REAL(pmem2_get_memmove_fn)(map),
				  .memset = REAL(pmem2_get_memset_fn)(map) };
	pthread_mutex_lock(&lock);
	if (!libpmem2.flush)
		libpmem2 = found;
	pthread_mutex_unlock(&lock);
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

#define HAND_OUT(name, function)                                        \
	typeof(function) *name(struct pmem2_map *map)                   \
	{                                                               \
		return flushes_lines(map) ? function : REAL(name)(map); \
	}

HAND_OUT(pmem2_get_persist_fn, persist_lines)
HAND_OUT(pmem2_get_flush_fn, flush_lines)
HAND_OUT(pmem2_get_drain_fn, drain_lines)
HAND_OUT(pmem2_get_memmove_fn, move_lines)
HAND_OUT(pmem2_get_memcpy_fn, move_lines)
HAND_OUT(pmem2_get_memset_fn, fill_lines)
