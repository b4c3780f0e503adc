/* SPDX-License-Identifier: GPL-2.0 */
/* What the shim needs of libpmem2's interface, so that it builds without PMDK. */
#ifndef LIBPMEMU_PMDK_LIBPMEM2_ABI_H
#define LIBPMEMU_PMDK_LIBPMEM2_ABI_H

#include "tools/libpmemu/pmdk/libpmem_abi.h"

#define PMEM2_GRANULARITY_CACHE_LINE 1

struct pmem2_map;

int pmem2_map_get_store_granularity(struct pmem2_map *map);

typeof(pmem_persist) *pmem2_get_persist_fn(struct pmem2_map *map);
typeof(pmem_flush) *pmem2_get_flush_fn(struct pmem2_map *map);
typeof(pmem_drain) *pmem2_get_drain_fn(struct pmem2_map *map);
typeof(pmem_memmove) *pmem2_get_memmove_fn(struct pmem2_map *map);
typeof(pmem_memmove) *pmem2_get_memcpy_fn(struct pmem2_map *map);
typeof(pmem_memset) *pmem2_get_memset_fn(struct pmem2_map *map);

#endif
