// SPDX-License-Identifier: GPL-2.0
/* A signal handler that gets between two steps can only spoil an estimate. */
#include "tools/libpmemu/settle.h"

#include <sys/syscall.h>

#include "pmemu.h"
#include "uapi/pmemu_settle.h"

__thread struct backoff own_backoff __attribute__((tls_model("initial-exec")));

static void ask(u64 since_tick, struct settlement *settlement)
{
	register u64 cost asm("r10") = 0;
	register u64 missless asm("r8") = 0;
	u64 key = PMEMU_SETTLE_KEY, debt = 0;
	long result = SYS_getpid;

	asm volatile("syscall; xor %%edi, %%edi"
		     : "+a"(result), "+D"(key), "+d"(debt), "+r"(cost),
		       "+r"(missless)
		     : "S"(since_tick)
		     : "rcx", "r11", "cc", "memory");
	settlement->debt = debt;
	settlement->cost = cost;
	settlement->missless = missless;
}

/* Apart, so that a call which skips saves no register. */
__attribute__((noinline)) static void settle(u64 start_tick)
{
	struct settlement settlement = { .start_tick = start_tick };

	ask(start_tick - own_backoff.way_back, &settlement);
	backoff_learn(&own_backoff, &settlement, __builtin_ia32_rdtsc());
}

void pmemu_settle(void)
{
	u64 now_tick;

	if (backoff_skips_blindly(&own_backoff))
		return;
	now_tick = __builtin_ia32_rdtsc();
	if (!backoff_skips(&own_backoff, now_tick))
		settle(now_tick);
}
