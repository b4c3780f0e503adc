// SPDX-License-Identifier: GPL-2.0
/* uses-flush CASE: flushes as the function of that name says. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "pmemu.h"
#include "tests/libpmemu/expect.h"

static _Alignas(64) char memory[1 << 20];
static pthread_barrier_t barrier;

static void persist_lines(int count)
{
	for (int i = 0; i < count; i++) {
		memory[i * 64]++;
		pmemu_persist(&memory[i * 64], 8);
	}
}

static struct pmemu_totals expect_totals(uint64_t lines, uint64_t drains)
{
	struct pmemu_totals totals;

	expect(!pmemu_get_totals(&totals));
	if (totals.flushed_lines != lines || totals.drains != drains)
		errx(1, "%lu lines and %lu drains, not %lu and %lu",
		     totals.flushed_lines, totals.drains, lines, drains);
	return totals;
}

static void ranges(void)
{
	pmemu_persist(memory + 63, 2);
	expect_totals(2, 1);
	pmemu_flush(memory, 64);
	pmemu_flush(memory + 128, 65);
	pmemu_drain();
	expect_totals(5, 2);
	pmemu_flush(memory + 1, 0);
	pmemu_drain();
	expect_totals(5, 2);
	pmemu_persist(memory + 1, sizeof(memory) - 1);
	expect_totals(5 + sizeof(memory) / 64, 3);
}

static void thousand(void)
{
	persist_lines(1000);
}

static void *work(void *stays)
{
	persist_lines(100);
	pthread_barrier_wait(&barrier);
	while (stays)
		pause();
	return NULL;
}

/* 100 lines each: here, in a thread that ends, one that idles, and a child. */
static void family(void)
{
	pthread_t ends, idles;
	int status;

	pthread_barrier_init(&barrier, NULL, 3);
	expect(!pthread_create(&ends, NULL, work, NULL));
	expect(!pthread_create(&idles, NULL, work, memory));
	pthread_barrier_wait(&barrier);
	pthread_join(ends, NULL);
	persist_lines(100);
	if (!fork()) {
		persist_lines(100);
		exit(0);
	}
	expect(wait(&status) > 0 && !status);
}

/* 30 lines. The program's descriptors are its own, even when it has no more. */
static void descriptors(void)
{
	struct rlimit limit;
	int ends[2];
	char byte;

	persist_lines(10);
	closefrom(3);
	expect(!pipe2(ends, O_NONBLOCK) && ends[0] == 3);
	persist_lines(10);
	expect_totals(20, 20);
	expect(read(ends[0], &byte, 1) < 0 && errno == EAGAIN);
	expect(dup(0) == 5);

	expect(!getrlimit(RLIMIT_NOFILE, &limit));
	expect(!setrlimit(RLIMIT_NOFILE,
			  &(struct rlimit){ 6, limit.rlim_max }));
	errno = EDOM;
	persist_lines(10);
	expect(errno == EDOM);
	expect(pmemu_pause() && errno == EMFILE);
	expect(!setrlimit(RLIMIT_NOFILE, &limit));
}

/* 100 lines, from its first on and to its end. */
static void no_descriptors(void)
{
	expect(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 0, 0 }));
	persist_lines(100);
}

/* 100 lines. */
static void no_sockets(void)
{
	filter(SYS_socket, SECCOMP_RET_KILL_PROCESS);
	persist_lines(100);
}

/* 100 lines. */
static void no_getpid(void)
{
	filter(SYS_getpid, SECCOMP_RET_ERRNO | EPERM);
	persist_lines(100);
}

static void no_getpid_for_long(void)
{
	no_getpid();
	pmemu_persist(memory, sizeof(memory));
}

static void born_without_getpid(void)
{
	filter(SYS_getpid, SECCOMP_RET_ERRNO | EPERM);
	execl("/proc/self/exe", "uses-flush", "no-sockets", NULL);
}

/* 600 lines, in children that run no destructor. */
static void abrupt(void)
{
	int status;

	for (int way = 0; way < 4; way++) {
		int execs = way % 2, settles = way / 2;

		if (!fork()) {
			persist_lines(50);
			execl("/absent", "absent", NULL);
			persist_lines(100);
			if (settles)
				pmemu_settle();
			if (execs)
				execl("/bin/true", "true", NULL);
			_exit(execs);
		}
		expect(wait(&status) > 0 && !status);
	}
}

static void pauses(void)
{
	persist_lines(10);
	expect(!pmemu_pause());
	persist_lines(100);
	expect(expect_totals(10, 10).paused);
	expect(!pmemu_resume());
	persist_lines(1);
	expect(!expect_totals(11, 11).paused);
}

static void unslowed(void)
{
	struct pmemu_totals totals;

	persist_lines(10);
	expect(memory[9 * 64] == 1);
	expect(pmemu_get_totals(&totals) && errno == ESRCH);
	expect(pmemu_pause() && errno == ESRCH);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} cases[] = {
		{ "ranges", ranges },
		{ "thousand", thousand },
		{ "family", family },
		{ "descriptors", descriptors },
		{ "pauses", pauses },
		{ "unslowed", unslowed },
		{ "no-descriptors", no_descriptors },
		{ "no-sockets", no_sockets },
		{ "no-getpid", no_getpid },
		{ "no-getpid-for-long", no_getpid_for_long },
		{ "born-without-getpid", born_without_getpid },
		{ "abrupt", abrupt },
	};

	for (size_t i = 0; argc == 2 && i < sizeof(cases) / sizeof(*cases);
	     i++) {
		if (strcmp(argv[1], cases[i].name))
			continue;
		cases[i].run();
		return 0;
	}
	errx(2, "name a case");
}
