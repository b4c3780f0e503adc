// SPDX-License-Identifier: GPL-2.0
/* In front of libpmem, through which libpmemobj does all its persisting. */
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>

#include "pmemu.h"
#include "tools/libpmemu/pmdk/operation.h"

#define REAL(name) ((typeof(name) *)function_in("libpmem.so.1", "1.5", #name))

static struct library libpmem;
static typeof(pmem_deep_drain) *real_deep_drain;

/* Where libpmem is mapped, and where we are. */
static struct range {
	uintptr_t start, end;
} libpmem_code, own_code;

/*
 * libpmem calls its own functions through us, and those are charged already.
 * They are known by where they return to: that is here, if libpmem jumped. A
 * flag in the thread would take a signal handler's call for one of them.
 */
#define CALL call_from((uintptr_t)__builtin_return_address(0))

/* Widens a range that begins in a function to that function's segment. */
static int widen(struct dl_phdr_info *object, size_t size, void *to_widen)
{
	struct range *range = to_widen;

	(void)size;
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
		uintptr_t start = object->dlpi_addr + segment->p_vaddr;

		if (segment->p_type == PT_LOAD &&
		    range->start - start < segment->p_memsz) {
			*range = (struct range){ start,
						 start + segment->p_memsz };
			return 1;
		}
	}
	return 0;
}

static void find_functions(void)
{
	libpmem = (struct library){ .flush = REAL(pmem_flush),
				    .deep_flush = REAL(pmem_deep_flush),
				    .drain = REAL(pmem_drain),
				    .msync = REAL(pmem_msync),
				    .memmove = REAL(pmem_memmove),
				    .memset = REAL(pmem_memset) };
	real_deep_drain = REAL(pmem_deep_drain);

	libpmem_code.start = (uintptr_t)libpmem.flush;
	own_code.start = (uintptr_t)find_functions;
	dl_iterate_phdr(widen, &libpmem_code);
	dl_iterate_phdr(widen, &own_code);
}

static void set_up(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, find_functions);
}

/* The first persist may be a signal handler's, which must not use the loader. */
__attribute__((constructor)) static void set_up_early(void)
{
	if (dlsym(RTLD_NEXT, "pmem_deep_drain") &&
	    dlsym(RTLD_NEXT, "pmem_memset"))
		set_up();
	dlerror();
}

static bool holds(const struct range *range, uintptr_t address)
{
	return address >= range->start && address < range->end;
}

static struct call call_from(uintptr_t caller)
{
	set_up();
	return (struct call){ &libpmem, !holds(&libpmem_code, caller) &&
						!holds(&own_code, caller) };
}

static int deep_drain(struct call call, const void *address, size_t length)
{
	int status = real_deep_drain(address, length);

	if (call.is_charged)
		pmemu_drain();
	return status;
}

void pmem_drain(void)
{
	drain(CALL);
}

int pmem_deep_drain(const void *address, size_t length)
{
	return deep_drain(CALL, address, length);
}

void pmem_flush(const void *address, size_t length)
{
	flush(CALL, FLUSH, address, length, PMEM_F_MEM_NODRAIN);
}

void pmem_deep_flush(const void *address, size_t length)
{
	flush(CALL, DEEP_FLUSH, address, length, PMEM_F_MEM_NODRAIN);
}

void pmem_persist(const void *address, size_t length)
{
	flush(CALL, FLUSH, address, length, 0);
}

int pmem_deep_persist(const void *address, size_t length)
{
	flush(CALL, DEEP_FLUSH, address, length, PMEM_F_MEM_NODRAIN);
	return deep_drain(CALL, address, length);
}

int pmem_msync(const void *address, size_t length)
{
	return flush(CALL, MSYNC, address, length, 0);
}

void *pmem_memmove(void *to, const void *from, size_t length,
		   unsigned int flags)
{
	return move(CALL, to, from, length, flags);
}

void *pmem_memset(void *to, int byte, size_t length, unsigned int flags)
{
	return fill(CALL, to, byte, length, flags);
}

void *pmem_memmove_persist(void *to, const void *from, size_t length)
{
	return move(CALL, to, from, length, 0);
}

void *pmem_memmove_nodrain(void *to, const void *from, size_t length)
{
	return move(CALL, to, from, length, PMEM_F_MEM_NODRAIN);
}

void *pmem_memset_persist(void *to, int byte, size_t length)
{
	return fill(CALL, to, byte, length, 0);
}

void *pmem_memset_nodrain(void *to, int byte, size_t length)
{
	return fill(CALL, to, byte, length, PMEM_F_MEM_NODRAIN);
}

/* libpmem, too, copies with its memmove. */
typeof(pmem_memmove) pmem_memcpy __attribute__((alias("pmem_memmove")));
typeof(pmem_memmove_persist) pmem_memcpy_persist
	__attribute__((alias("pmem_memmove_persist")));
typeof(pmem_memmove_nodrain) pmem_memcpy_nodrain
	__attribute__((alias("pmem_memmove_nodrain")));
