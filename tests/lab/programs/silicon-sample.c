// SPDX-License-Identifier: GPL-2.0
/*
 * silicon-sample user|kernel EVENT PERIOD
 *
 * Samples a raw event through perf while it misses in that mode, and prints lines
 * "NAME N". A sample's skid is what the event has counted since its overflow.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tools/lab/labctl/map.h"

#define LINES 16384
#define PASSES 8
#define PAGE 4096
#define RING_PAGES 64

struct sample {
	struct perf_event_header header;
	__u64 ip, count;
};

static volatile char lines[LINES][64] __attribute__((aligned(64)));

static void miss_in_user(void)
{
	for (int i = 0; i < PASSES * LINES; i++)
		(void)lines[i % LINES][0];
}

static void miss_in_kernel(void)
{
	int file = memfd_create("lines", 0);

	for (int pass = 0; pass < PASSES; pass++)
		if (pwrite(file, (const void *)lines, sizeof(lines), 0) < 0)
			err(1, "write");
}

static void print_records(const struct perf_event_mmap_page *ring, __u64 period)
{
	__u64 samples = 0, in_kernel = 0, skidded = 0, most_skid = 0;
	__u64 throttles = 0;

	for (__u64 at = 0; at < ring->data_head;) {
		const struct sample *sample =
			(const void *)((const char *)ring + PAGE + at);

		at += sample->header.size;
		throttles += sample->header.type == PERF_RECORD_THROTTLE;
		if (sample->header.type != PERF_RECORD_SAMPLE)
			continue;
		samples++;
		in_kernel += sample->ip >> 63;
		skidded += !!(sample->count % period);
		if (sample->count % period > most_skid)
			most_skid = sample->count % period;
	}
	printf("samples %llu\nin_kernel %llu\nskidded %llu\nmost_skid %llu\nthrottles %llu\n",
	       samples, in_kernel, skidded, most_skid, throttles);
}

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_RAW,
		.size = sizeof(attr),
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_READ,
		.disabled = 1,
	};
	const struct perf_event_mmap_page *ring;
	__u64 count, misses;
	int event;

	if (argc != 4)
		errx(2, "usage: silicon-sample user|kernel EVENT PERIOD");
	attr.exclude_user = !strcmp(argv[1], "kernel");
	attr.exclude_kernel = !attr.exclude_user;
	attr.config = strtoull(argv[2], NULL, 16);
	attr.sample_period = strtoull(argv[3], NULL, 10);
	event = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	if (event < 0)
		err(1, "perf_event_open");
	/* Writable, so that perf never writes over a record. */
	ring = mmap(NULL, (1 + RING_PAGES) * PAGE, PROT_READ | PROT_WRITE,
		    MAP_SHARED, event, 0);
	if (ring == MAP_FAILED)
		err(1, "mmap");
	/* Untouched pages would all be the zero page. */
	for (int i = 0; i < LINES; i += 64)
		lines[i][0] = 1;

	misses = lab_total(LAB_LOAD_MISSES);
	ioctl(event, PERF_EVENT_IOC_ENABLE, 0);
	if (attr.exclude_user)
		miss_in_kernel();
	else
		miss_in_user();
	ioctl(event, PERF_EVENT_IOC_DISABLE, 0);
	misses = lab_total(LAB_LOAD_MISSES) - misses;

	if (read(event, &count, sizeof(count)) < 0)
		err(1, "read");
	printf("count %llu\nuser_misses %llu\n", count, misses);
	print_records(ring, attr.sample_period);
	return 0;
}
