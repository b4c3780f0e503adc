// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: traffic KIND[+OTHER] THREADS LINES [PERCENT]
 *
 * Each thread works through LINES cache lines on a CPU of its own, after a few
 * that are not timed. PERCENT of the memory is on node 1, and the rest on node 0.
 * With KIND+OTHER only the first thread is timed, and the rest do OTHER all the while.
 * Prints "elapsed_ns N". It knows nothing of pmemu or the lab.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/mempolicy.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/bench/accuracy/work.h"
#include "types.h"

/* The lab's cache holds a quarter of them. */
#define LINES 16384
/* Enough to fill the cache with dirty lines, and to use up a limit's burst. */
#define WARM_UP_LINES (LINES / 2)
#define LINES_PER_READ 256
/* Longer than several misses. */
#define WORK_PER_MISS 16384

struct line {
	uint64_t word;
} __attribute__((aligned(64)));

/* Takes steps @from to @to. */
typedef void kind_fn(volatile struct line *lines, long from, long to);

static kind_fn *kind, *background;
static atomic_bool is_timed_over;
static int percent_on_node_1 = -1;
static int64_t started_ns[MAX_THREADS], ended_ns[MAX_THREADS];

static __thread uint64_t position;

static void run_chase(volatile struct line *lines, long from, long to)
{
	uint64_t at = position;

	while (from++ < to)
		at = scatter(at + lines[at].word) % LINES;
	position = at;
}

static void run_light(volatile struct line *lines, long from, long to)
{
	while (from++ < to) {
		run_chase(lines, 0, 1);
		compute(WORK_PER_MISS);
	}
}

static void run_dirty(volatile struct line *lines, long from, long to)
{
	uint64_t at = position;

	while (from++ < to) {
		uint64_t zero = lines[at].word;

		lines[at].word = zero;
		at = scatter(at + zero) % LINES;
	}
	position = at;
}

static void run_read(volatile struct line *lines, long from, long to)
{
	for (size_t at = from; at < (size_t)to; at++)
		(void)lines[at % LINES].word;
}

static void run_write(volatile struct line *lines, long from, long to)
{
	for (size_t at = from; at < (size_t)to; at++)
		lines[at % LINES].word = at;
}

static void run_copy(volatile struct line *lines, long from, long to)
{
	for (size_t at = from; at < (size_t)to; at++)
		lines[LINES / 2 + at % (LINES / 2)].word =
			lines[at % (LINES / 2)].word;
}

/* From the file that $TRAFFIC_FILE names. */
static void run_file(volatile struct line *lines, long from, long to)
{
	const ssize_t size = LINES_PER_READ * sizeof(*lines);
	int fd = open(getenv("TRAFFIC_FILE") ?: "", O_RDONLY);

	for (; from < to; from += LINES_PER_READ)
		if (pread(fd, (void *)lines, size, from * sizeof(*lines)) !=
		    size)
			errx(1, "$TRAFFIC_FILE must name a file of %ld lines",
			     to);
	close(fd);
}

static const struct {
	const char *name;
	kind_fn *run;
} kinds[] = {
	{ "chase", run_chase }, { "dirty", run_dirty }, { "read", run_read },
	{ "write", run_write }, { "copy", run_copy },	{ "file", run_file },
	{ "light", run_light },
};

static kind_fn *kind_named(const char *name)
{
	for (size_t i = 0; name && i < ARRAY_SIZE(kinds); i++)
		if (!strcmp(kinds[i].name, name))
			return kinds[i].run;
	return NULL;
}

static void bind_lines(struct line *lines, long count, int node)
{
	unsigned long mask = 1UL << node;

	if (syscall(SYS_mbind, lines, count * sizeof(*lines), MPOL_BIND, &mask,
		    8 * sizeof(mask), 0))
		err(1, "cannot put memory on node %d", node);
}

static struct line *map_lines(void)
{
	const size_t size = LINES * sizeof(struct line);
	struct line *lines = mmap(NULL, size, PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	long far = LINES * percent_on_node_1 / 100;

	if (lines == MAP_FAILED)
		err(1, "mmap");
	if (percent_on_node_1 >= 0) {
		bind_lines(lines, far, 1);
		bind_lines(lines + far, LINES - far, 0);
	}
	if (madvise(lines, size, MADV_POPULATE_WRITE))
		err(1, "madvise");
	return lines;
}

static struct line *memory[MAX_THREADS];

static void work(int thread, const struct sizes *sizes)
{
	pin_to(thread);
	if (background && thread) {
		for (long at = 0; !is_timed_over; at += LINES_PER_READ)
			background(memory[thread], at, at + LINES_PER_READ);
		return;
	}
	kind(memory[thread], 0, WARM_UP_LINES);
	started_ns[thread] = clock_ns(CLOCK_MONOTONIC);
	kind(memory[thread], WARM_UP_LINES, WARM_UP_LINES + sizes->misses);
	ended_ns[thread] = clock_ns(CLOCK_MONOTONIC);
	is_timed_over = true;
}

int main(int argc, char **argv)
{
	int64_t first_ns = INT64_MAX, last_ns = 0;
	int nr_threads = argc > 3 ? atoi(argv[2]) : 0;
	struct sizes sizes = {};
	char *names = argv[1];

	if (nr_threads) {
		kind = kind_named(strsep(&names, "+"));
		background = kind_named(names);
	}
	if (!kind || (names && !background) || nr_threads < 1 ||
	    nr_threads > MAX_THREADS)
		errx(2, "usage: traffic KIND[+OTHER] THREADS LINES [PERCENT]");
	sizes.misses = atol(argv[3]);
	if (argc > 4)
		percent_on_node_1 = atoi(argv[4]);

	for (int i = 0; i < nr_threads; i++)
		memory[i] = map_lines();
	in_threads(nr_threads, work, &sizes);
	for (int i = 0; i < (background ? 1 : nr_threads); i++) {
		first_ns = MIN(first_ns, started_ns[i]);
		last_ns = MAX(last_ns, ended_ns[i]);
	}
	printf("elapsed_ns %ld\n", last_ns - first_ns);
	return 0;
}
