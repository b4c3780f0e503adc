// SPDX-License-Identifier: GPL-2.0
/*
 * Charges a flush or a fence that the program has just executed itself. Its vector
 * registers are live, so this file and persist.c are compiled to use none.
 */
#include <cpuid.h>
#include <errno.h>
#include <sys/param.h>

#include "pmemu_inline.h"
#include "tools/lib/binary/hook.h"
#include "tools/libpmemu/persist.h"

#define HOOK_TIMINGS 16
#define FENCES_TIMED 16

/* x87, SSE, AVX, AVX-512 and APX: what libc may use. They end at byte 2688. */
#define VECTOR_STATES 0x800e7
#define XSAVE_BYTES 2688
#define XSAVE_HEADER 512
#define XSAVE_HEADER_BYTES 64

enum instruction {
	/* They overlap until a fence: CLWB, CLFLUSHOPT, and AMD's CLFLUSH. */
	WEAK_FLUSH,
	/* Intel's CLFLUSH, which waits for the one before it. */
	ORDERED_FLUSH,
	FENCE,
	/* A real XSAVEOPT. */
	OTHER,
};

void charge_inline(const u8 *return_address, size_t length);

static bool has_xsave, orders_clflush;
/* What the hooks take, which a real device would not: it comes off the next wait. */
static u64 flush_hook_ticks, idle_hook_ticks;

/* With one reading of the TSC. They have nothing to drain. */
static u64 time_fences(int count)
{
	u64 least = UINT64_MAX;

	for (int try = 0; try < HOOK_TIMINGS; try++) {
		u64 start = __builtin_ia32_rdtsc(), ticks;

		for (int i = 0; i < count; i++)
			asm volatile("sfence" : : : "memory");
		ticks = __builtin_ia32_rdtsc() - start;
		least = MIN(least, ticks);
	}
	return least;
}

__attribute__((constructor)) static void study_cpu(void)
{
	unsigned int eax, ebx, ecx, edx;

	__cpuid(0, eax, ebx, ecx, edx);
	orders_clflush = ebx == signature_INTEL_ebx;
	__cpuid(1, eax, ebx, ecx, edx);
	has_xsave = ecx & bit_OSXSAVE;
	/* A flush's hook does what an idle fence's does, and reads the TSC once. */
	flush_hook_ticks = time_fences(1);
	idle_hook_ticks = time_fences(FENCES_TIMED) / FENCES_TIMED;
}

/* All are prefixes, 0F AE and a ModRM byte. A ".byte 0x66" lies before @start. */
static enum instruction decode(const u8 *start)
{
	bool is_weak = start[-1] == PMEMU_OPERAND_SIZE_PREFIX;
	u8 modrm;

	for (; *start != 0x0f; start++)
		is_weak |= *start == PMEMU_OPERAND_SIZE_PREFIX;
	modrm = start[2];
	if (modrm >> 6 == 3)
		return FENCE;
	if (!is_weak && (modrm >> 3 & 7) != 7)
		return OTHER;
	return is_weak || !orders_clflush ? WEAK_FLUSH : ORDERED_FLUSH;
}

/* Apart, so that the usual call needs little stack. */
__attribute__((noinline)) static struct ledger *report_unnoticed(void)
{
	_Alignas(64) volatile u8 state[XSAVE_BYTES];
	struct ledger *ledger;
	int error;

	/* XSAVE writes only a part of the header, and XRSTOR checks it all. */
	for (int i = 0; i < XSAVE_HEADER_BYTES; i++)
		state[XSAVE_HEADER + i] = 0;
	if (has_xsave)
		asm volatile("xsave64 %0"
			     : "+m"(state)
			     : "a"(VECTOR_STATES), "d"(0));
	else
		asm volatile("fxsave64 %0" : "+m"(state));
	error = errno;
	ledger = ledger_report();
	errno = error;
	if (has_xsave)
		asm volatile("xrstor64 %0"
			     :
			     : "m"(state), "a"(VECTOR_STATES), "d"(0));
	else
		asm volatile("fxrstor64 %0" : : "m"(state));
	return ledger;
}

void charge_inline(const u8 *return_address, size_t length)
{
	enum instruction instruction =
		decode(return_address - PMEMU_HOOK_CALL_BYTES - length);
	struct ledger *ledger = ledger_peek();
	u64 now;

	if (instruction == OTHER)
		return;
	if (instruction == FENCE && !(ledger && ledger->undrained)) {
		if (ledger)
			ledger->flush_ticks += idle_hook_ticks;
		return;
	}
	now = __builtin_ia32_rdtsc();
	if (!ledger || ledger_is_stale(ledger, now))
		ledger = report_unnoticed();
	if (instruction != FENCE) {
		if (!ledger->counting)
			return;
		ledger->undrained = true;
		ledger->inline_tick = now;
		ledger->flush_ticks += flush_hook_ticks;
		ledger_add(ledger, PMEMU_FLUSH_LINES, 1);
	}
	if (instruction != WEAK_FLUSH)
		drain_flushes(ledger);
	if (ledger_is_full(ledger))
		report_unnoticed();
}
