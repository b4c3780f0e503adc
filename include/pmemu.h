/* SPDX-License-Identifier: GPL-2.0 */
/* For programs that know that they run on pmemu. See libpmemu(3). */
#ifndef PMEMU_H
#define PMEMU_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As their namesakes in libc, in slow memory. Do not mix the two families. */
void *pmemu_malloc(size_t size);
void *pmemu_calloc(size_t count, size_t size);
void *pmemu_aligned_alloc(size_t alignment, size_t size);
void *pmemu_realloc(void *block, size_t size);
void pmemu_free(void *block);

/* The NUMA node that those use, or -1 if they follow the caller's policy. */
int pmemu_slow_node(void);

/* Starts to write back each cache line that the range touches. */
void pmemu_flush(const void *address, size_t length);
/* Waits for this thread's flushes, for as long as the device would take. */
void pmemu_drain(void);
/* Both of them. */
void pmemu_persist(const void *address, size_t length);

/* Pays this thread's debt now: call it before RDTSC, or an inline lock or unlock. */
void pmemu_settle(void);

/* Of the caller's target: all its threads and processes, since it started. */
struct pmemu_totals {
	/* As computed for cache misses and bandwidth, and the part settled. */
	uint64_t delay_ns;
	uint64_t settled_ns;
	uint64_t stall_ns;
	uint64_t read_lines;
	uint64_t written_lines;
	uint64_t flushed_lines;
	uint64_t drains;
	/* No part of delay_ns. */
	uint64_t flush_delay_ns;
	int paused;
	/* The figures cannot be trusted. pmemuctl's report says why. */
	int degraded;
};

/* These return 0, or -1 with errno: ESRCH if the process is not slowed. */
int pmemu_pause(void);
int pmemu_resume(void);
int pmemu_get_totals(struct pmemu_totals *totals);

#ifdef __cplusplus
}
#endif

#endif
