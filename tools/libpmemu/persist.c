// SPDX-License-Identifier: GPL-2.0
#include "tools/libpmemu/persist.h"

#include <cpuid.h>
#include <sys/param.h>

#include "pmemu.h"
#include "tools/libpmemu/private.h"

#define PIECE_SIZE (PMEMU_FLUSH_BATCH_LINES * LINE_SIZE)

/* EBX of CPUID leaf 7. */
static unsigned int features;

__attribute__((constructor)) static void read_features(void)
{
	unsigned int eax, ecx, edx;

	__get_cpuid_count(7, 0, &eax, &features, &ecx, &edx);
}

static void write_back(const char *piece, size_t length, void *context)
{
	const char *line = piece - (uintptr_t)piece % LINE_SIZE;

	(void)context;
	for (; line < piece + length; line += LINE_SIZE) {
		if (features & bit_CLWB)
			asm volatile("clwb (%0)" : : "r"(line) : "memory");
		else if (features & bit_CLFLUSHOPT)
			asm volatile("clflushopt (%0)"
				     :
				     : "r"(line)
				     : "memory");
		else
			asm volatile("clflush (%0)" : : "r"(line) : "memory");
	}
}

/* A line merges into a block that is still in the device's write buffer. */
static u64 blocks_opened(struct ledger *ledger, u64 first_line, u64 last_line)
{
	unsigned int shift = __builtin_ctz(ledger->block_lines);
	u64 opened = 0;

	for (u64 block = first_line >> shift; block <= last_line >> shift;
	     block++) {
		/* Fibonacci hashing, so that no stride keeps to one place. */
		u32 *place = &ledger->open_blocks[block * 0x9e3779b97f4a7c15 >>
						  (64 - OPEN_BLOCK_BITS)];

		opened += *place != (u32)block;
		*place = block;
	}
	return opened;
}

void count_flushed(struct ledger *ledger, uintptr_t address, size_t length)
{
	u64 first = address / LINE_SIZE;
	u64 last = (address + length - 1) / LINE_SIZE;
	u64 lines = last - first + 1;

	ledger_add(ledger, PMEMU_FLUSH_TRANSFERS,
		   ledger->block_lines > 1 ?
			   blocks_opened(ledger, first, last) *
				   ledger->block_lines :
			   lines);
	ledger_add(ledger, PMEMU_FLUSH_LINES, lines);
}

static void flush_piece(const char *piece, size_t length, pmemu_flusher *flush,
			void *context)
{
	struct ledger *ledger = ledger_get();
	u64 start;

	if (!ledger->counting) {
		flush(piece, length, context);
		return;
	}
	start = __builtin_ia32_rdtsc();
	flush(piece, length, context);
	ledger->flush_ticks += __builtin_ia32_rdtsc() - start;
	ledger->undrained = true;
	ledger->inline_tick = 0;
	count_flushed(ledger, (uintptr_t)piece, length);
	ledger_put(ledger);
}

/* In pieces, so that the real flush overlaps the wait for bandwidth. */
void pmemu_flush_with(const void *address, size_t length, pmemu_flusher *flush,
		      void *context)
{
	const char *piece = address;

	while (length) {
		size_t size = MIN(length,
				  PIECE_SIZE - (uintptr_t)piece % LINE_SIZE);

		flush_piece(piece, size, flush, context);
		piece += size;
		length -= size;
	}
}

void pmemu_flush(const void *address, size_t length)
{
	pmemu_flush_with(address, length, write_back, NULL);
}

/* Returns the ticks that it added to the real wait. */
static u64 drain_until(u64 deadline)
{
	u64 drained;

	/* SFENCE orders the flushes, but would let RDTSC run before they end. */
	asm volatile("mfence; lfence" : : : "memory");
	drained = __builtin_ia32_rdtsc();
	if (drained >= deadline)
		return 0;
	/* No PAUSE: one takes longer than the delay of some devices. */
	while (__builtin_ia32_rdtsc() < deadline)
		;
	return deadline - drained;
}

static void wait_out_latency(struct ledger *ledger)
{
	u64 now = __builtin_ia32_rdtsc();
	/* What a program does after an inline flush overlaps it. */
	u64 deadline = (ledger->inline_tick ?: now) + ledger->latency_ticks -
		       ledger->flush_ticks;

	if (deadline > now)
		ledger_add(ledger, PMEMU_FLUSH_DELAY_NS,
			   drain_until(deadline) * ledger->tick_length >> 32);
}

bool drain_flushes(struct ledger *ledger)
{
	bool charged = ledger->counting && ledger->undrained;

	ledger->undrained = false;
	if (charged) {
		wait_out_latency(ledger);
		ledger_add(ledger, PMEMU_FLUSH_DRAINS, 1);
	}
	ledger->flush_ticks = 0;
	return charged;
}

void pmemu_drain(void)
{
	struct ledger *ledger = ledger_get();
	bool charged = drain_flushes(ledger);

	asm volatile("sfence" : : : "memory");
	if (charged)
		ledger_put(ledger);
}

void pmemu_persist(const void *address, size_t length)
{
	pmemu_flush(address, length);
	pmemu_drain();
}
