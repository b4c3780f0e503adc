// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/curves/load.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "arch/device.h"
#include "tools/lib/base/tsc.h"

/* Few enough to make an even load, and enough to hide the cost of pacing them. */
#define BURST_LINES 16
#define BURST_BYTES (BURST_LINES * PMEMU_LINE_BYTES)
/* The bursts that a thread may make up for, after an interrupt or a slow one. */
#define MOST_ARREARS 8
#define AT_REST UINT64_MAX

struct loader {
	struct pmemu_load *load;
	pthread_t thread;
	char *start, *end;
	_Atomic u64 lines;
} __attribute__((aligned(2 * PMEMU_LINE_BYTES)));

struct pmemu_load {
	/* From one burst of a thread to its next. */
	_Atomic u64 gap_ticks;
	_Atomic unsigned int store_period;
	_Atomic bool is_over;
	double ticks_per_ns;
	size_t count;
	struct loader loaders[];
};

static void burst(volatile char *line, unsigned int store_period)
{
	/* A period is a power of two, or 0, whose mask has every bit. */
	for (unsigned int i = 1; i <= BURST_LINES;
	     i++, line += PMEMU_LINE_BYTES) {
		if (i & (store_period - 1))
			(void)*line;
		else
			*line = i;
	}
}

static void *stream(void *own)
{
	struct loader *loader = own;
	struct pmemu_load *load = loader->load;
	u64 last_tick = 0, lines = 0;
	char *at = loader->start;

	while (!load->is_over) {
		u64 gap = load->gap_ticks;

		if (gap) {
			u64 now = __builtin_ia32_rdtsc();

			if (now - last_tick < gap)
				continue;
			last_tick = MAX(last_tick + gap,
					now - MIN(now, MOST_ARREARS * gap));
		}
		burst(at, load->store_period);
		at = at + BURST_BYTES == loader->end ? loader->start :
						       at + BURST_BYTES;
		atomic_store_explicit(&loader->lines, lines += BURST_LINES,
				      memory_order_relaxed);
	}
	return NULL;
}

static int start_on(struct loader *loader, int cpu)
{
	pthread_attr_t attributes;
	cpu_set_t one;
	int error;

	CPU_ZERO(&one);
	CPU_SET(cpu, &one);
	pthread_attr_init(&attributes);
	error = pthread_attr_setaffinity_np(&attributes, sizeof(one), &one) ?:
			pthread_create(&loader->thread, &attributes, stream,
				       loader);
	pthread_attr_destroy(&attributes);
	return error;
}

struct pmemu_load *pmemu_load_start(const cpu_set_t *cpus, char *memory,
				    size_t size, struct pmemu_error *err)
{
	size_t part = size / CPU_COUNT(cpus) / BURST_BYTES * BURST_BYTES;
	size_t bytes = sizeof(struct pmemu_load) +
		       CPU_COUNT(cpus) * sizeof(struct loader);
	struct pmemu_load *load = aligned_alloc(_Alignof(struct loader), bytes);

	if (!load) {
		pmemu_fail(err, ENOMEM, "out of memory");
		return NULL;
	}
	*load = (struct pmemu_load){ .gap_ticks = AT_REST,
				     .ticks_per_ns = pmemu_tsc_per_ns() };
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		struct loader *loader = &load->loaders[load->count];
		int error;

		if (!CPU_ISSET(cpu, cpus))
			continue;
		*loader = (struct loader){ .load = load,
					   .start = memory,
					   .end = memory + part };
		error = start_on(loader, cpu);
		if (error) {
			pmemu_load_stop(load);
			pmemu_fail(err, error,
				   "cannot start a thread on CPU %d: %s", cpu,
				   strerror(error));
			return NULL;
		}
		memory += part;
		load->count++;
	}
	return load;
}

void pmemu_load_stop(struct pmemu_load *load)
{
	load->is_over = true;
	for (size_t i = 0; i < load->count; i++)
		pthread_join(load->loaders[i].thread, NULL);
	free(load);
}

void pmemu_load_set(struct pmemu_load *load, unsigned int store_period,
		    double lines_per_ns)
{
	load->store_period = store_period;
	load->gap_ticks = load->ticks_per_ns * BURST_LINES * load->count /
			  lines_per_ns;
}

u64 pmemu_load_lines(const struct pmemu_load *load)
{
	u64 lines = 0;

	for (size_t i = 0; i < load->count; i++)
		lines += load->loaders[i].lines;
	return lines;
}

double pmemu_load_cpu_ns(const struct pmemu_load *load)
{
	double sum_ns = 0;
	clockid_t clock;

	for (size_t i = 0; i < load->count; i++)
		if (!pthread_getcpuclockid(load->loaders[i].thread, &clock))
			sum_ns += pmemu_clock_ns(clock);
	return sum_ns / load->count;
}
