// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: step LINE_NS
 *
 * A chase on CPU 0, beside a stream on CPU 1 that starts and stops by the clock. For
 * each 100 us of that period, prints its start in us and the chase's ns a step: the
 * median over the periods. The stream runs in the first half, with LINE_NS or more
 * for each line.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "tests/bench/accuracy/work.h"
#include "tools/lib/base/samples.h"
#include "tools/lib/base/tsc.h"

#define PERIOD_NS 8000000
#define BIN_NS 100000
#define NR_BINS (PERIOD_NS / BIN_NS)
#define NR_PERIODS 15
#define STEPS_PER_READING 32
#define LINES_PER_READING 16
#define STREAM_BYTES (4 << 20)

static double ticks_per_ns, steps[NR_BINS][NR_PERIODS],
	taken_ns[NR_BINS][NR_PERIODS];
static uint64_t start_tick;
static volatile char *memory;

/* The TSC, as a system call would collect the stream's debt. */
static int64_t now_ns(void)
{
	return (__builtin_ia32_rdtsc() - start_tick) / ticks_per_ns;
}

/* The first period is a warm-up. */
static int64_t period_at(int64_t ns)
{
	return ns / PERIOD_NS - 1;
}

static void time_chase(void)
{
	for (int64_t before = now_ns(), after; period_at(before) < NR_PERIODS;
	     before = after) {
		int bin = before % PERIOD_NS / BIN_NS;

		miss(STEPS_PER_READING);
		clock_ns(CLOCK_MONOTONIC);
		after = now_ns();
		if (period_at(before) < 0)
			continue;
		steps[bin][period_at(before)] += STEPS_PER_READING;
		taken_ns[bin][period_at(before)] += after - before;
	}
}

static void stream(long line_ns)
{
	size_t at = 0;

	for (int64_t ns, due_ns = 0; period_at(ns = now_ns()) < NR_PERIODS;) {
		if (ns < due_ns || ns % PERIOD_NS >= PERIOD_NS / 2)
			continue;
		due_ns = ns + LINES_PER_READING * line_ns;
		for (int line = 0; line < LINES_PER_READING; line++)
			(void)memory[at = (at + 64) % STREAM_BYTES];
	}
}

static void work(int thread, const struct sizes *sizes)
{
	pin_to(thread);
	if (thread)
		stream(sizes->compute);
	else
		time_chase();
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(2, "usage: step LINE_NS");
	map_memory();
	memory = mmap(NULL, STREAM_BYTES, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if (memory == MAP_FAILED)
		err(1, "mmap");
	ticks_per_ns = pmemu_tsc_per_ns();
	start_tick = __builtin_ia32_rdtsc();
	in_threads(2, work, &(struct sizes){ .compute = atol(argv[1]) });

	for (int bin = 0; bin < NR_BINS; bin++) {
		double step_ns[NR_PERIODS];
		size_t count = 0;

		for (int period = 0; period < NR_PERIODS; period++)
			if (steps[bin][period])
				step_ns[count++] = taken_ns[bin][period] /
						   steps[bin][period];
		if (count)
			printf("%d %.0f\n", bin * BIN_NS / 1000,
			       pmemu_summarize(step_ns, count).median);
	}
	return 0;
}
