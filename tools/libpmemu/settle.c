// SPDX-License-Identifier: GPL-2.0
/* A signal handler that gets between two steps can only spoil an estimate. */
#include "tools/libpmemu/settle.h"

#include <sys/syscall.h>

#include "uapi/pmemu_settle.h"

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

void settle(struct backoff *backoff)
{
	struct settlement settlement = { .start_tick = __builtin_ia32_rdtsc() };

	if (backoff_skips(backoff, settlement.start_tick))
		return;
	ask(settlement.start_tick - backoff->way_back, &settlement);
	backoff_set_gap(backoff, &settlement, __builtin_ia32_rdtsc());
	backoff_finish(backoff, &settlement, __builtin_ia32_rdtsc());
}
