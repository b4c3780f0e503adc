// SPDX-License-Identifier: GPL-2.0
/* uses-settle CASE: settles as the function of that name says. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>

#include "pmemu.h"
#include "tests/libpmemu/expect.h"

#define OPERATIONS 2000
#define LINES 11
#define IDLE_CALLS 100000

static volatile sig_atomic_t nr_trapped;

/* Each operation reads ten lines that nothing has read before. */
static void operate(void (*after_each)(void))
{
	static volatile char memory[OPERATIONS][LINES][64];

	for (int i = 0; i < OPERATIONS; i++)
		memory[i][0][0] = 1;
	for (int i = 0; i < OPERATIONS; i++) {
		for (int line = 1; line < LINES; line++)
			(void)memory[i][line][0];
		after_each();
	}
}

static void read_clock(void)
{
	struct timespec now;

	expect(!clock_gettime(CLOCK_MONOTONIC_COARSE, &now));
}

static void settle(void)
{
	errno = EDOM;
	pmemu_settle();
	expect(errno == EDOM);
}

static void count_trap(int number)
{
	(void)number;
	nr_trapped++;
}

/* With no target. Each call that is made takes as long as hundreds that are not. */
static void idle(void)
{
	signal(SIGSYS, count_trap);
	filter(SYS_getpid, SECCOMP_RET_TRAP);
	for (int i = 0; i < IDLE_CALLS; i++)
		settle();
	expect(nr_trapped >= 1);
	expect(nr_trapped <= 400);
}

/* The library has long found the process paused, and must ask again at once. */
static void resumes(void)
{
	expect(!pmemu_pause());
	for (int i = 0; i < IDLE_CALLS; i++)
		settle();
	expect(!pmemu_resume());
	signal(SIGSYS, count_trap);
	filter(SYS_getpid, SECCOMP_RET_TRAP);
	settle();
	expect(nr_trapped == 1);
}

static void never_miss(void)
{
	for (int i = 0; i < IDLE_CALLS; i++)
		read_clock();
}

int main(int argc, char **argv)
{
	expect(argc == 2);
	if (!strcmp(argv[1], "calls"))
		operate(settle);
	else if (!strcmp(argv[1], "clock"))
		operate(read_clock);
	else if (!strcmp(argv[1], "idle"))
		idle();
	else if (!strcmp(argv[1], "hits"))
		never_miss();
	else if (!strcmp(argv[1], "resumes"))
		resumes();
	else
		errx(2, "name a case");
	return 0;
}
