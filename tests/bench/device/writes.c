// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: writes stored|flushed|streamed|beside BYTES THREADS COUNT
 *	  writes memcpy MEGABYTES
 *
 * Each thread writes COUNT records of BYTES in no order, on a CPU of its own. A flushed
 * or streamed (non-temporal) one ends with a fence. "beside" is one thread of flushed
 * ones, while the others fill memory. Prints "elapsed_ns N". It knows nothing of pmemu.
 */
#include <emmintrin.h>
#include <err.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "tests/bench/accuracy/work.h"
#include "tests/bench/device/persist.h"

#define LINE 64
/* Of each thread: 16 times the lab's cache. */
#define POOL_BYTES (4 << 20)
/* Enough to fill the cache with dirty lines, and to use up a limit's burst. */
#define WARM_UP_RECORDS 8192

static void (*write_record)(char *record);
static size_t record_bytes;
static bool has_background;
static atomic_bool is_timed_over;
static char *pools[MAX_THREADS];
static int64_t started_ns[MAX_THREADS], ended_ns[MAX_THREADS];

static void store(char *record)
{
	for (size_t at = 0; at < record_bytes; at += sizeof(__m128i))
		*(volatile __m128i *)(record + at) = _mm_setzero_si128();
}

static void store_and_flush(char *record)
{
	store(record);
	for (size_t at = 0; at < record_bytes; at += LINE)
		flush_line(record + at);
	_mm_sfence();
}

static void stream(char *record)
{
	for (size_t at = 0; at < record_bytes; at += sizeof(__m128i))
		_mm_stream_si128((__m128i *)(record + at), _mm_setzero_si128());
	_mm_sfence();
}

static char *map(size_t size)
{
	char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	if (memory == MAP_FAILED)
		err(1, "mmap");
	return memory;
}

static void work(int thread, const struct sizes *sizes)
{
	uint64_t number = 0;

	pin_to(thread);
	if (has_background && thread) {
		for (size_t at = 0; !is_timed_over; at += LINE)
			*(volatile char *)(pools[thread] + at % POOL_BYTES) = 0;
		return;
	}
	for (long i = -WARM_UP_RECORDS; i < sizes->rounds; i++) {
		if (!i)
			started_ns[thread] = clock_ns(CLOCK_MONOTONIC);
		number = scatter(number);
		write_record(pools[thread] +
			     number * record_bytes % POOL_BYTES);
	}
	ended_ns[thread] = clock_ns(CLOCK_MONOTONIC);
	is_timed_over = true;
}

static int64_t time_records(int nr_threads, long count)
{
	int64_t first_ns = INT64_MAX, last_ns = 0;

	for (int i = 0; i < nr_threads; i++)
		pools[i] = map(POOL_BYTES);
	in_threads(nr_threads, work, &(struct sizes){ .rounds = count });
	for (int i = 0; i < (has_background ? 1 : nr_threads); i++) {
		first_ns = MIN(first_ns, started_ns[i]);
		last_ns = MAX(last_ns, ended_ns[i]);
	}
	return last_ns - first_ns;
}

static int64_t time_memcpy(size_t size)
{
	char *from = map(size), *to = map(size);
	int64_t start_ns = clock_ns(CLOCK_MONOTONIC);

	memcpy(to, from, size);
	asm volatile("" : : "r"(to) : "memory");
	return clock_ns(CLOCK_MONOTONIC) - start_ns;
}

int main(int argc, char **argv)
{
	int nr_threads = argc == 5 ? atoi(argv[3]) : 0;

	if (argc == 3 && !strcmp(argv[1], "memcpy"))
		return printf("elapsed_ns %ld\n",
			      time_memcpy(atol(argv[2]) << 20)) < 0;
	if (nr_threads > 0 && nr_threads <= MAX_THREADS) {
		record_bytes = atol(argv[2]);
		has_background = !strcmp(argv[1], "beside");
		if (!strcmp(argv[1], "stored"))
			write_record = store;
		else if (has_background || !strcmp(argv[1], "flushed"))
			write_record = store_and_flush;
		else if (!strcmp(argv[1], "streamed"))
			write_record = stream;
	}
	if (!write_record || record_bytes < LINE || !powerof2(record_bytes))
		errx(2,
		     "usage: writes stored|flushed|streamed|beside BYTES THREADS COUNT, or writes memcpy MEGABYTES");
	printf("elapsed_ns %ld\n", time_records(nr_threads, atol(argv[4])));
	return 0;
}
