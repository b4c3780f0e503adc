// SPDX-License-Identifier: GPL-2.0
/* A program that lies in its settlements, on one CPU with a neighbour that misses. */
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/stress/storm.h"
#include "uapi/pmemu_settle.h"

#define CALLS 500
#define UNTOUCHED 0x5a5a5a5a

/* Shared with the liar. */
static volatile bool *was_told_of_debt;

static u64 any_time(void)
{
	u64 now = __builtin_ia32_rdtsc();
	const u64 times[] = { 0,
			      UINT64_MAX,
			      1ULL << 63,
			      now + below(100000),
			      now - below(100000),
			      now - below(1 << 30) };

	return ONE_OF(times);
}

/* Returns whether the module answered. */
static bool settle_falsely(void)
{
	u64 key = PMEMU_SETTLE_KEY, debt = UNTOUCHED, since = any_time();
	register u64 cost asm("r10") = UNTOUCHED;
	register u64 missless asm("r8") = UNTOUCHED;
	long result = SYS_getpid;
	bool answered, spoiled;

	asm volatile("syscall; xor %%edi, %%edi"
		     : "+a"(result), "+D"(key), "+d"(debt), "+r"(cost),
		       "+r"(missless)
		     : "S"(since)
		     : "rcx", "r11", "cc", "memory");
	answered = missless != UNTOUCHED;
	spoiled = !answered && (debt != UNTOUCHED || cost != UNTOUCHED);
	if (spoiled || result != getpid())
		die("a settlement spoiled a register");
	if (answered && debt)
		*was_told_of_debt = true;
	return answered;
}

static pid_t start_liar(void)
{
	pid_t pid;

	was_told_of_debt = mmap(NULL, sizeof(bool), PROT_READ | PROT_WRITE,
				MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (was_told_of_debt == MAP_FAILED)
		die("mmap: %m");
	pid = fork_child();
	if (pid)
		return pid;
	MUST_SYS(pin(0, 0));
	for (;;) {
		settle_falsely();
		if (!below(100))
			usleep(5000);
	}
}

void storm_settlements(void)
{
	pid_t liar_pid = start_liar(), pid = start_victim(1);
	struct pmemu_target_info liar = target_for(liar_pid, 200 + below(5000));
	struct pmemu_target_info neighbour = target_for(pid, 200 + below(800));

	MUST_SYS(pin(pid, 0));
	start(&neighbour);
	start(&liar);
	while (liar.accounts.settlements < CALLS) {
		if (settle_falsely())
			die("a thread with no target got an answer");
		if (waitpid(liar_pid, NULL, WNOHANG))
			die("the lying program has ended");
		await_payment(&neighbour);
		steer(&liar);
	}
	stop(&liar);
	stop(&neighbour);
	/* Another storm's thread, as it moves, can feign a miss on this CPU. */
	if (*was_told_of_debt && !liar.accounts.computed_ns)
		die("a thread was told of a debt that was not its own");
	if (neighbour.accounts.settlements)
		die("a settlement was booked to another target");
	kill_and_reap(liar_pid);
	kill_and_reap(pid);
}
