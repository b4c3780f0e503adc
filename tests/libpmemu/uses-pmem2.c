// SPDX-License-Identifier: GPL-2.0
/* Persists in each of libpmem2's ways, and prints its true numbers of lines and drains. */
#include <libpmem2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/libpmemu/costs.h"
#include "tests/libpmemu/expect.h"

#define MIB (1 << 20)

static struct pmem2_map *map_new_file(void)
{
	char path[] = "/dev/shm/pmem2.XXXXXX";
	int fd = mkstemp(path);
	struct pmem2_config *config;
	struct pmem2_source *source;
	struct pmem2_map *map;

	expect(fd >= 0 && !unlink(path) && !ftruncate(fd, 2 * MIB));
	expect(!pmem2_source_from_fd(&source, fd));
	expect(!pmem2_config_new(&config));
	expect(!pmem2_config_set_required_store_granularity(
		config, PMEM2_GRANULARITY_PAGE));
	expect(!pmem2_map_new(&map, config, source));
	return map;
}

int main(void)
{
	struct pmem2_map *map = map_new_file();
	pmem2_memmove_fn move = pmem2_get_memmove_fn(map);
	pmem2_memcpy_fn copy = pmem2_get_memcpy_fn(map);
	pmem2_memset_fn fill = pmem2_get_memset_fn(map);
	char *to = pmem2_map_get_address(map);
	static char source[MIB];

	for (int i = 0; i < MIB; i++)
		source[i] = i % 251;

	COSTS(2, 1, pmem2_get_persist_fn(map)(to + 60, 8));
	COSTS(3, 0, pmem2_get_flush_fn(map)(to, 129));
	COSTS(0, 1, pmem2_get_drain_fn(map)());
	COSTS(64, 0, copy(to, source, 4096, PMEM2_F_MEM_NODRAIN));
	COSTS(8, 1, copy(to, source, 512, PMEM2_F_MEM_NONTEMPORAL));
	COSTS(0, 0, fill(to, 0, 512, PMEM2_F_MEM_NOFLUSH));
	COSTS(MIB / 64, 1, fill(to, 9, MIB, 0));
	expect(to[0] == 9 && !memcmp(to, to + 1, MIB - 1) && !to[MIB]);
	COSTS(MIB / 64, 1, copy(to, source, MIB, 0));
	COSTS(MIB / 64 + 1, 1, move(to + 100, to, MIB, 0));
	expect(!memcmp(to + 100, source, MIB));

	printf("lines %lu\ndrains %lu\n", lines, drains);
	return 0;
}
