/* SPDX-License-Identifier: GPL-2.0 */
/* What the workloads are made of. */
#ifndef BENCH_WORK_H
#define BENCH_WORK_H

#include <stdint.h>
#include <time.h>

#define MAX_THREADS 8
/* Of a workload in which one waits for the other. */
#define PARTIES 2

/* So many rounds, each of so many misses and steps of computing. */
struct sizes {
	long rounds;
	long misses;
	long compute;
};

static inline int64_t ns_of(const struct timespec *time)
{
	return time->tv_sec * 1000000000LL + time->tv_nsec;
}

/* Has the full period modulo any power of two, so it visits every line in turn. */
static inline uint64_t scatter(uint64_t line)
{
	return line * 1229 + 351;
}

/* Where a program with inline clocks and locks would settle, if libpmemu is preloaded. */
void pmemu_settle(void) __attribute__((weak));

static inline void settle(void)
{
	if (pmemu_settle)
		pmemu_settle();
}

/* By system call: a span ends when the outside world could see that it has. */
int64_t clock_ns(clockid_t clock);

/* Left alone, the scheduler puts two threads on one CPU in some runs only. */
void pin_to(int cpu);

/* Comes before any miss(). */
void map_memory(void);

/* So many dependent loads, each of which misses the lab's cache. */
void miss(long count);

/* So many steps that touch no memory. */
void compute(long count);

/* The parties take turns at having half as many misses, and so at waiting. */
void work_unevenly(int party, long round, const struct sizes *sizes);

/* Runs body() in that many threads, each given its number, and waits. */
void in_threads(int count, void (*body)(int thread, const struct sizes *sizes),
		const struct sizes *sizes);

void run_mutex(const struct sizes *sizes);
void run_outside(const struct sizes *sizes);
void run_rwlock(const struct sizes *sizes);
void run_pthread_spinlock(const struct sizes *sizes);
void run_spinlock(const struct sizes *sizes);
void run_ticket_lock(const struct sizes *sizes);
void run_queue(const struct sizes *sizes);
void run_pthread_barrier(const struct sizes *sizes);
void run_pipe(const struct sizes *sizes);

#endif
