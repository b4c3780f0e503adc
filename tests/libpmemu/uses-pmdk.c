// SPDX-License-Identifier: GPL-2.0
/*
 * A PMDK program that knows nothing of pmemu.
 *
 *   uses-pmdk calls FILE           each of libpmem's ways to persist
 *   uses-pmdk transact FILE N      N transactions of libpmemobj
 *   uses-pmdk trace FILE N         and then one more, a step at a time
 *
 * The first and the last print their true numbers of lines and drains.
 */
#include <dlfcn.h>
#include <libpmem.h>
#include <libpmemobj.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/libpmemu/costs.h"
#include "tests/libpmemu/expect.h"

#define MIB (1 << 20)
#define RECORD_SIZE 1000
#define TRAP_FLAG 0x100

static void call_each(const char *path)
{
	static char source[MIB];
	int is_pmem;
	char *to = pmem_map_file(path, 2 * MIB, PMEM_FILE_CREATE, 0600, NULL,
				 &is_pmem);

	expect(to && is_pmem);
	for (int i = 0; i < MIB; i++)
		source[i] = i % 251;

	COSTS(2, 1, pmem_persist(to + 60, 8));
	COSTS(3, 0, pmem_flush(to, 129));
	COSTS(0, 1, pmem_drain());
	COSTS(0, 0, pmem_drain());
	COSTS(1, 1, pmem_deep_persist(to, 64));
	COSTS(4, 1, pmem_msync(to + 64, 256));
	COSTS(1, 1, pmem_memcpy_persist(to, source, 10));
	COSTS(64, 0, pmem_memcpy_nodrain(to, source, 4096));
	COSTS(5, 0, pmem_memmove_nodrain(to + 1, source, 256));
	COSTS(2, 0, pmem_memset_nodrain(to, 7, 128));
	COSTS(16, 1, pmem_memset_persist(to, 7, 1024));
	COSTS(8, 1, pmem_memcpy(to, source, 512, PMEM_F_MEM_NONTEMPORAL));
	COSTS(8, 1, pmem_memmove(to, source, 512, PMEM_F_MEM_TEMPORAL));
	COSTS(0, 0, pmem_memset(to, 0, 512, PMEM_F_MEM_NOFLUSH));

	/* Larger than a batch, and overlapping either way. */
	COSTS(MIB / 64, 1, pmem_memset_persist(to, 9, MIB));
	expect(to[0] == 9 && !memcmp(to, to + 1, MIB - 1) && !to[MIB]);
	COSTS(MIB / 64, 1, pmem_memcpy_persist(to, source, MIB));
	COSTS(MIB / 64 + 1, 1, pmem_memmove_persist(to + 100, to, MIB));
	expect(!memcmp(to + 100, source, MIB));
	COSTS(MIB / 64, 1, pmem_memmove_persist(to, to + 100, MIB));
	expect(!memcmp(to, source, MIB));
}

static void transact(PMEMobjpool *pool, char *record)
{
	expect(!pmemobj_tx_begin(pool, NULL, TX_PARAM_NONE));
	expect(!pmemobj_tx_add_range_direct(record, RECORD_SIZE));
	memset(record, *record + 1, RECORD_SIZE);
	pmemobj_tx_commit();
	expect(!pmemobj_tx_end());
}

static const void *drain_function;

/* CLFLUSH and CLFLUSHOPT are 0F AE /7, and CLWB is 66 0F AE /6. */
static bool is_flush(const unsigned char *code)
{
	while (*code == 0x66 || (*code & 0xf0) == 0x40)
		code++;
	return code[0] == 0x0f && code[1] == 0xae && code[2] < 0xc0 &&
	       (code[2] & 0x30) == 0x30;
}

static void on_step(int number, siginfo_t *info, void *context)
{
	static unsigned long drained;

	(void)number;
	(void)context;
	lines += is_flush(info->si_addr);
	if (info->si_addr == drain_function && drained != lines) {
		drained = lines;
		drains++;
	}
}

/* With PMEM_NO_MOVNT=1, every line that is persisted meets an instruction. */
static void trace(PMEMobjpool *pool, char *record)
{
	const struct sigaction action = { .sa_sigaction = on_step,
					  .sa_flags = SA_SIGINFO };

	drain_function = dlsym(RTLD_NEXT, "pmem_drain");
	expect(!sigaction(SIGTRAP, &action, NULL));
	__builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() |
				       TRAP_FLAG);
	transact(pool, record);
	__builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() &
				       ~TRAP_FLAG);
}

int main(int argc, char **argv)
{
	PMEMobjpool *pool;
	char *record;

	expect(argc >= 3);
	if (!strcmp(argv[1], "calls")) {
		call_each(argv[2]);
	} else {
		pool = pmemobj_create(argv[2], "test", PMEMOBJ_MIN_POOL, 0600);
		expect(pool && argc == 4);
		record = pmemobj_direct(pmemobj_root(pool, RECORD_SIZE));
		for (int left = atoi(argv[3]); left; left--)
			transact(pool, record);
		if (!strcmp(argv[1], "trace"))
			trace(pool, record);
		pmemobj_close(pool);
	}
	printf("lines %lu\ndrains %lu\n", lines, drains);
	return remove(argv[2]);
}
