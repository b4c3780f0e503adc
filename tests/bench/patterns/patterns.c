// SPDX-License-Identifier: GPL-2.0
/*
 * patterns FILE
 *
 * Runs each way of using memory for some hundred microseconds, and prints its name, a tab,
 * and the ns that one step took. FILE keeps the data: only the first run makes them.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/bench/accuracy/work.h"
#include "tests/bench/patterns/steps.h"
#include "types.h"

#define SPAN_NS 600000
#define TRIAL_STEPS 512

/* Steps of computing for each line. */
#define SOME 20
#define MUCH 100

#define STREAM(name, run)                                                \
	{ name ", no work", run, 0 }, { name ", some work", run, SOME }, \
	{                                                                \
		name ", much work", run, MUCH                            \
	}

static const struct pattern {
	const char *name;
	void (*run)(struct data *data, long steps, int size);
	int size;
} patterns[] = {
	STREAM("read", read_stream),
	STREAM("write", write_stream),
	STREAM("copy", copy_stream),
	STREAM("strided", strided_stream),
	{ "pointer chase", chase_at_once, 1 },
	{ "2 chases", chase_at_once, 2 },
	{ "4 chases", chase_at_once, 4 },
	{ "8 chases", chase_at_once, 8 },
	{ "16 chases", chase_at_once, 16 },
	{ "chase beside a stream", chase_beside_stream, 8 },
	{ "hash join", hash_join, 0 },
	{ "control: scan in cache", scan_in_cache, SOME },
	{ "control: computing", compute_alone, MUCH },
};

/* Through libc, so that the shim settles here, as in a user's program. */
static int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return ns_of(&now);
}

static double step_ns(const struct pattern *pattern, struct data *data,
		      long steps)
{
	int64_t start = now_ns();

	pattern->run(data, steps, pattern->size);
	return (double)(now_ns() - start) / steps;
}

static struct data *map_data(const char *path)
{
	int fd = open(path, O_RDWR | O_CREAT, 0600);
	struct data *data;

	if (fd < 0 || ftruncate(fd, sizeof(*data)))
		err(1, "%s", path);
	data = mmap(NULL, sizeof(*data), PROT_READ | PROT_WRITE,
		    MAP_SHARED | MAP_POPULATE, fd, 0);
	if (data == MAP_FAILED)
		err(1, "%s", path);
	close(fd);
	return data;
}

int main(int argc, char **argv)
{
	struct data *data;

	if (argc != 2)
		errx(2, "usage: patterns FILE");
	data = map_data(argv[1]);
	if (!data->is_made)
		make_data(data);

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		const struct pattern *pattern = &patterns[i];
		long steps;

		/* This has QEMU translate it, and fills the cache for a control. */
		pattern->run(data, TRIAL_STEPS, pattern->size);
		steps = SPAN_NS / step_ns(pattern, data, TRIAL_STEPS);
		printf("%s\t%.2f\n", pattern->name,
		       step_ns(pattern, data, steps));
	}
	return 0;
}
