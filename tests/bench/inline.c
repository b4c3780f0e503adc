// SPDX-License-Identifier: GPL-2.0
/* What inline flushes take on this CPU, with a mock for the module. */
#include "pmemu_inline.h"

#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "tests/bench/inline_loops.h"
#include "tests/libpmemu/mock_module.h"
#include "tools/lib/base/samples.h"
#include "types.h"

#define NR_LINES 256
#define NR_LAPS 101
#define NR_ROUNDS 15

static const unsigned int latencies_ns[] = { 300, 1000 };

/* The ns for a record whose lines are dirty in the cache. */
static double time_record(const struct way *way, typeof(persist_bare) *persist,
			  unsigned int latency_ns)
{
	static _Alignas(64) char lines[NR_LINES * 64];
	double laps[NR_LAPS];

	/* The library asks for its device again after such a pause. */
	mock.latency_ns = latency_ns;
	usleep(2000);
	for (int lap = 0; lap < NR_LAPS; lap++) {
		for (size_t i = 0; i < sizeof(lines); i += 64)
			lines[i]++;
		asm volatile("mfence" : : : "memory");
		laps[lap] = -pmemu_now_ns();
		persist(way, lines, lines + sizeof(lines));
		laps[lap] += pmemu_now_ns();
	}
	return pmemu_summarize(laps, NR_LAPS).median * way->nr_lines / NR_LINES;
}

static void print_row(const struct way *way)
{
	double ns[2 + ARRAY_SIZE(latencies_ns)][NR_ROUNDS], noise = 0;

	for (int round = 0; round < NR_ROUNDS; round++) {
		ns[0][round] = time_record(way, persist_bare, 0);
		ns[1][round] = time_record(way, persist_records, 0);
		for (size_t i = 0; i < ARRAY_SIZE(latencies_ns); i++)
			ns[2 + i][round] = time_record(way, persist_records,
						       latencies_ns[i]);
	}
	printf("%-20s", way->name);
	for (size_t i = 0; i < ARRAY_SIZE(ns); i++) {
		struct pmemu_summary time = pmemu_summarize(ns[i], NR_ROUNDS);

		printf(" %9.0f ns", time.median);
		noise = MAX(noise, time.noise);
	}
	printf(" %6.1f%%\n", noise * 100);
}

int main(void)
{
	static const struct way ways[] = {
		{ "clwb, mfence", false, 1 },
		{ "4 clwb, mfence", false, 4 },
		{ "clflush, mfence", true, 1 },
		{ "4 clflush, mfence", true, 4 },
	};

	mock_module(0);
	printf("%-20s %12s %12s", "a record", "no header", "no target");
	for (size_t i = 0; i < ARRAY_SIZE(latencies_ns); i++)
		printf("   at %4u ns", latencies_ns[i]);
	puts("   noise");
	for (size_t i = 0; i < ARRAY_SIZE(ways); i++)
		print_row(&ways[i]);
	return 0;
}
