// SPDX-License-Identifier: GPL-2.0
/* Nothing is owed, so no debt covers the cost. The chase's file must be looked up each time. */
#include "tests/bench/cost_samples.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/bench/cost_rig.h"

#define LATENCY_NS 300
#define FILE_BYTES (2 << 20)
#define PAGE_BYTES 4096
/* An odd number of lines, so that it comes to every one. */
#define STRIDE (1229 * 64)
#define LOADS_PER_CLOCK_READ 64
#define WARM_UP_SECONDS 0.02
#define RUN_SECONDS 0.1

/* In the midst of @count others, which cannot merge. */
static const volatile char *map_among(unsigned long count)
{
	int fd = memfd_create("chase", MFD_CLOEXEC);
	void *start = NULL;

	MUST_SYS(ftruncate(fd, FILE_BYTES));
	for (unsigned long i = 0; i < count; i++) {
		bool is_it = i == count / 2;
		void *mapping =
			mmap(NULL, is_it ? FILE_BYTES : PAGE_BYTES, PROT_READ,
			     MAP_SHARED | (is_it ? MAP_POPULATE : 0), fd, 0);

		if (mapping == MAP_FAILED)
			die("mmap: %m");
		if (is_it)
			start = mapping;
	}
	return start;
}

static struct span miss_for(const volatile char *start, double seconds)
{
	double end = now_seconds() + seconds;
	unsigned long at = 0;
	struct span span;

	span_begin(&span);
	while (now_seconds() < end)
		for (int i = 0; i < LOADS_PER_CLOCK_READ; i++)
			(void)start[(at += STRIDE) % FILE_BYTES];
	span_end(&span);
	return span;
}

/* Its interrupts are its samples. */
static struct span run_on(struct pmemu_device device,
			  const volatile char *start)
{
	struct span span;
	u64 before;
	u32 id;

	target_device = device;
	id = start_target(getpid(), LATENCY_NS, false);
	miss_for(start, WARM_UP_SECONDS);
	before = read_target(id).samples;
	span = miss_for(start, RUN_SECONDS);
	span.interrupts = read_target(id).samples - before;
	stop_everything();
	return span;
}

void count_samples(char *const *operands)
{
	const struct pmemu_device by_path = { .slow_path = "/memfd:other",
					      .kernel_time = true };
	const struct pmemu_device by_fraction = { .has_slow_bp = true,
						  .kernel_time = true };
	const volatile char *start = map_among(parse_number(*operands) ?: 1);
	struct span with, without;
	char subject[64];

	MUST_SYS(pin(0, MEASURED_CPU));
	without = run_on(by_fraction, start);
	with = run_on(by_path, start);
	snprintf(subject, sizeof(subject), "sample.%s", *operands);
	print_extra(subject, &with, &without, with.interrupts);
	print_figure(subject, "per_second", with.interrupts / with.seconds);
}
