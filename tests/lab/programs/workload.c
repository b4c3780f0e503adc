// SPDX-License-Identifier: GPL-2.0
/*
 * A process to slow. Its arguments are steps, which it takes in order:
 *
 *   load N, store N    miss the cache N times
 *   onward N           as load, from where the last such step ended
 *   dirty N            as load, and write to each line that it brings
 *   copy N             as load, and fill the store buffer behind each, with hits
 *   scan N, fill N     read or write N adjacent lines
 *   stream N           write N adjacent lines with non-temporal stores
 *   scatter N          the same in no order, with a fence after each
 *   memcpy N           copy N lines with such stores
 *   place PERCENT      move that much of its memory to node 0, and the rest to node 1
 *   read PATH          read a file to its end
 *   forever            miss until killed
 *   bursts N           until killed, make the lab's memory take N ns for most of the time
 *   syscalls N         enter the kernel N times
 *   switches N         sleep for an instant N times
 *   nap N              sleep for N microseconds
 *   gate PATH          make a FIFO, and wait until a writer has opened and closed it
 *   name TEXT          rename this thread
 *   thread STEP... end, fork STEP... end
 *   join               wait for this thread's threads and children
 *   exec               take the remaining steps in a new image
 *   leave              end this thread alone
 *   crash              die without a system call
 */
#include <emmintrin.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <numaif.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/lab/labctl/map.h"
#include "tools/lib/base/samples.h"
#include "tools/lib/calibration/chase.h"

/* Eight times the lab's cache. */
#define CHASE_SIZE (2 << 20)
#define CACHE_LINE 64
#define STORE_BUFFER 64
/* Odd, so that it comes to every line. */
#define SCATTER_LINES 1229
#define MAX_THREADS 64
#define BURST_NS 140000
#define LULL_NS 60000

static struct pmemu_chase chase;

static void *take_steps(void *steps);

static void load(unsigned long count)
{
	struct pmemu_chase own = chase;

	pmemu_chase_run(&own, count);
}

/* Into the half of each stride that holds no link. */
static void store(unsigned long count)
{
	volatile char *memory = chase.memory + PMEMU_CHASE_STRIDE / 2;

	for (unsigned long i = 0; i < count; i++)
		memory[i * PMEMU_CHASE_STRIDE % CHASE_SIZE] = 1;
}

static void dirty(unsigned long count)
{
	void *volatile *link = chase.position;

	while (count--) {
		void *next = link[0];

		link[1] = NULL;
		link = next;
	}
}

static void copy(unsigned long count)
{
	void *volatile *link = chase.position;
	void *cached;

	while (count--) {
		link = link[0];
		/* A loop's own instructions would fill the reorder buffer first. */
		asm volatile(".rept %c2; mov %1, %0; .endr"
			     : "=m"(cached)
			     : "r"(link), "i"(STORE_BUFFER));
	}
}

/* Each line's second word holds no link. */
static volatile char *spare_byte(unsigned long line)
{
	return chase.memory + line * CACHE_LINE % CHASE_SIZE + sizeof(void *);
}

static void scan(unsigned long count)
{
	for (unsigned long line = 0; line < count; line++)
		(void)*spare_byte(line);
}

static void fill(unsigned long count)
{
	for (unsigned long line = 0; line < count; line++)
		*spare_byte(line) = 1;
}

/* Apart from the chase, whose links they would overwrite. */
static void stream_line(unsigned long line)
{
	static _Alignas(4096) __m128i pool[CHASE_SIZE / sizeof(__m128i)];
	__m128i *at = pool + line * CACHE_LINE % CHASE_SIZE / sizeof(*pool);

	for (size_t i = 0; i < CACHE_LINE / sizeof(*pool); i++)
		_mm_stream_si128(at + i, _mm_setzero_si128());
}

static void stream(unsigned long count, bool reads)
{
	for (unsigned long line = 0; line < count; line++) {
		if (reads)
			(void)*spare_byte(line);
		stream_line(line);
	}
}

static void scatter(unsigned long count)
{
	for (unsigned long i = 0; i < count; i++) {
		stream_line(i * SCATTER_LINES);
		_mm_sfence();
	}
}

static void move_to_node(size_t from, size_t to, int node)
{
	unsigned long mask = 1UL << node;

	/* EIO means that some page stayed, as one does while the kernel holds it. */
	for (int tries = 100;
	     mbind(chase.memory + from, to - from, MPOL_BIND, &mask,
		   8 * sizeof(mask), MPOL_MF_MOVE | MPOL_MF_STRICT);
	     usleep(1000))
		if (errno != EIO || !--tries)
			err(1, "cannot move memory to node %d", node);
}

static void place(unsigned long percent)
{
	size_t border = CHASE_SIZE * percent / 100 & -getpagesize();

	/* Splits the huge page, which would move as a whole. */
	if (madvise(chase.memory, getpagesize(), MADV_COLD))
		err(1, "madvise");
	move_to_node(0, border, 0);
	move_to_node(border, CHASE_SIZE, 1);
}

static void read_file(const char *path)
{
	int fd = open(path, O_RDONLY);
	char buffer[16384];
	ssize_t size;

	do
		size = read(fd, buffer, sizeof(buffer));
	while (size > 0);
	if (size < 0)
		err(1, "%s", path);
	close(fd);
}

static void hold_latency(unsigned long latency_ns, double for_ns)
{
	double end_ns = pmemu_now_ns() + for_ns;

	lab_panel()->latency_ns = latency_ns;
	while (pmemu_now_ns() < end_ns)
		;
}

/* The lab's DRAM has no queue, so a neighbour's traffic would not slow it. */
static void bursts(unsigned long latency_ns)
{
	for (;;) {
		hold_latency(latency_ns, BURST_NS);
		hold_latency(LAB_DRAM_NS, LULL_NS);
	}
}

static void gate(const char *path)
{
	char byte;
	int fd;

	if (mkfifo(path, 0600) && errno != EEXIST)
		err(1, "%s", path);
	fd = open(path, O_RDONLY);
	if (fd < 0 || read(fd, &byte, 1) < 0)
		err(1, "%s", path);
	close(fd);
}

static bool is(const char *word, const char *name)
{
	return !strcmp(word, name);
}

/* Returns what follows the "end" of the block that starts at step. */
static char **after_block(char **step)
{
	for (int depth = 1; depth; step++) {
		if (!*step)
			errx(2, "a block has no end");
		depth += is(*step, "thread") + is(*step, "fork") -
			 is(*step, "end");
	}
	return step;
}

static void start_child(char **steps)
{
	pid_t pid = fork();

	if (pid < 0)
		err(1, "fork");
	if (!pid) {
		take_steps(steps);
		exit(0);
	}
}

static void take_step_with_value(const char *name, const char *value)
{
	unsigned long count;

	if (!value)
		errx(2, "'%s' is no step, or lacks its value", name);
	count = strtoul(value, NULL, 10);

	if (is(name, "load"))
		load(count);
	else if (is(name, "onward"))
		pmemu_chase_run(&chase, count);
	else if (is(name, "store"))
		store(count);
	else if (is(name, "dirty"))
		dirty(count);
	else if (is(name, "copy"))
		copy(count);
	else if (is(name, "scan"))
		scan(count);
	else if (is(name, "fill"))
		fill(count);
	else if (is(name, "stream") || is(name, "memcpy"))
		stream(count, is(name, "memcpy"));
	else if (is(name, "scatter"))
		scatter(count);
	else if (is(name, "place"))
		place(count);
	else if (is(name, "read"))
		read_file(value);
	else if (is(name, "bursts"))
		bursts(count);
	else if (is(name, "nap"))
		usleep(count);
	else if (is(name, "gate"))
		gate(value);
	else if (is(name, "name"))
		prctl(PR_SET_NAME, value);
	else if (is(name, "syscalls"))
		while (count--)
			close(open("/proc/self/stat", O_RDONLY));
	else if (is(name, "switches"))
		while (count--)
			usleep(1);
	else
		errx(2, "'%s' is no step", name);
}

static void *take_steps(void *steps)
{
	pthread_t threads[MAX_THREADS];
	size_t nr_threads = 0;
	char **next = steps;

	while (*next && !is(*next, "end")) {
		const char *name = *next++;

		if (is(name, "thread")) {
			if (nr_threads == MAX_THREADS ||
			    pthread_create(&threads[nr_threads++], NULL,
					   take_steps, next))
				errx(1, "cannot start a thread");
			next = after_block(next);
		} else if (is(name, "fork")) {
			start_child(next);
			next = after_block(next);
		} else if (is(name, "join")) {
			while (nr_threads)
				pthread_join(threads[--nr_threads], NULL);
			while (wait(NULL) > 0)
				;
		} else if (is(name, "exec")) {
			execv("/proc/thread-self/exe", next - 1);
			err(1, "exec");
		} else if (is(name, "forever")) {
			load(-1UL);
		} else if (is(name, "leave")) {
			pthread_exit(NULL);
		} else if (is(name, "crash")) {
			__builtin_trap();
		} else {
			take_step_with_value(name, *next++);
		}
	}
	return NULL;
}

int main(int argc, char **argv)
{
	struct pmemu_error error;

	if (argc < 2)
		errx(2, "usage: workload STEP...");
	if (pmemu_chase_create(&chase, CHASE_SIZE, &error))
		errx(1, "%s", error.message);
	take_steps(argv + 1);
	return 0;
}
