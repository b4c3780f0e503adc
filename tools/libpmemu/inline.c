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

#define RED_ZONE 128
#define RSP 4
#define RBP 5
#define REX_B 1
#define REX_X 2

/* The stack, as inline_hook.S leaves it. */
struct hook_frame {
	/* By their numbers in an instruction. RSP's place holds nothing. */
	u64 registers[16];
	u64 flags;
	const u8 *return_address;
	u64 instruction_length;
	u8 red_zone[RED_ZONE];
};

void charge_inline(const struct hook_frame *frame);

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

static u64 register_of(const struct hook_frame *frame, unsigned int number)
{
	return number == RSP ? (uintptr_t)(frame + 1) :
			       frame->registers[number];
}

/*
 * Of a flush that lies from @start to @end. It leaves a segment's base out, as the
 * address is only compared with others.
 */
static uintptr_t operand_address(const struct hook_frame *frame,
				 const u8 *start, const u8 *end)
{
	unsigned int rex = 0, mod, base;
	uintptr_t address = 0;
	bool has_sib;
	s32 far;

	for (; *start != 0x0f; start++)
		rex = (*start & 0xf0) == 0x40 ? *start : 0;
	mod = start[2] >> 6;
	has_sib = (start[2] & 7) == RSP;
	base = start[2 + has_sib] & 7;
	if (has_sib) {
		unsigned int index = (start[3] >> 3 & 7) |
				     (rex & REX_X ? 8 : 0);

		if (index != RSP)
			address = frame->registers[index] << (start[3] >> 6);
	}
	if (mod || base != RBP)
		address += register_of(frame, base | (rex & REX_B ? 8 : 0));
	else if (!has_sib)
		address += (uintptr_t)end;
	if (mod == 1)
		return address + (int8_t)end[-1];
	if (!mod && base != RBP)
		return address;
	__builtin_memcpy(&far, end - sizeof(far), sizeof(far));
	return address + far;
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

void charge_inline(const struct hook_frame *frame)
{
	const u8 *end = frame->return_address - PMEMU_HOOK_CALL_BYTES;
	const u8 *start = end - frame->instruction_length;
	enum instruction instruction = decode(start);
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
		count_flushed(ledger, operand_address(frame, start, end), 1);
	}
	if (instruction != WEAK_FLUSH)
		drain_flushes(ledger);
	if (ledger_is_full(ledger))
		report_unnoticed();
}
