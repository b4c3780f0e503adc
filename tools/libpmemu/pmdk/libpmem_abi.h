/* SPDX-License-Identifier: GPL-2.0 */
/* What the shim needs of libpmem's interface, so that it builds without PMDK. */
#ifndef LIBPMEMU_PMDK_LIBPMEM_ABI_H
#define LIBPMEMU_PMDK_LIBPMEM_ABI_H

#include <stddef.h>

#define PMEM_F_MEM_NODRAIN (1U << 0)
#define PMEM_F_MEM_NOFLUSH (1U << 5)

void pmem_flush(const void *address, size_t length);
void pmem_deep_flush(const void *address, size_t length);
void pmem_drain(void);
int pmem_deep_drain(const void *address, size_t length);
void pmem_persist(const void *address, size_t length);
int pmem_deep_persist(const void *address, size_t length);
int pmem_msync(const void *address, size_t length);

void *pmem_memmove(void *to, const void *from, size_t length,
		   unsigned int flags);
void *pmem_memmove_persist(void *to, const void *from, size_t length);
void *pmem_memmove_nodrain(void *to, const void *from, size_t length);
void *pmem_memset(void *to, int byte, size_t length, unsigned int flags);
void *pmem_memset_persist(void *to, int byte, size_t length);
void *pmem_memset_nodrain(void *to, int byte, size_t length);

#endif
