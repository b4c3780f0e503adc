// SPDX-License-Identifier: GPL-2.0
/* uses-inline CASE: flushes as persistent indexes do. It is built with pmemu_inline.h. */
#include <errno.h>
#include <immintrin.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "pmemu.h"
#include "tests/libpmemu/mock_module.h"

static _Alignas(64) char memory[4096];

/* Since the last call. */
#define expect_charged(nr_lines, nr_drains)                                 \
	do {                                                                \
		pmemu_get_totals(&(struct pmemu_totals){});                 \
		expect(mock.lines == nr_lines && mock.drains == nr_drains); \
		mock.lines = mock.drains = 0;                               \
	} while (0)

static void each_flush(void)
{
	register char *high asm("r12");

	_mm_clflush(memory);
	asm volatile("clflush %0" : "+m"(memory[64]));
	_mm_mfence();
	expect_charged(2, (__builtin_cpu_is("intel") ? 2 : 1));
	_mm_clflushopt(memory);
	_mm_clwb(memory + 64);
	expect_charged(2, 0);
	_mm_sfence();
	expect_charged(0, 1);

	asm volatile(".byte 0x66; clflush %0" : "+m"(memory[0]));
	asm volatile(".byte 0x66; xsaveopt %0" : "+m"(memory[64]));
	high = memory;
	asm volatile(".byte 0x66; xsaveopt 128(%0,%1,2)\n\tclwb 0x0f0f(%0)"
		     :
		     : "r"(high), "r"(32L));
	expect_charged(4, 0);
	asm volatile("1: sfence; 2:");
	expect_charged(0, 1);
}

#define expect_drains(fence, nr_drains)       \
	do {                                  \
		_mm_clwb(memory);             \
		fence;                        \
		expect_charged(1, nr_drains); \
		fence;                        \
		expect_charged(0, 0);         \
	} while (0)

static void each_fence(void)
{
	expect_drains(atomic_thread_fence(memory_order_release), 0);
	expect_drains(_mm_lfence(), 0);
	expect_drains(_mm_sfence(), 1);
	expect_drains(_mm_mfence(), 1);
	expect_drains(asm volatile("mfence"), 1);
	expect_drains(__sync_synchronize(), 1);
	expect_drains(atomic_thread_fence(memory_order_seq_cst), 1);
	expect_drains(pmemu_drain(), 1);
}

static void forms(void)
{
	static _Alignas(64) char state[1024];

	mock_module(1000);
	each_flush();
	each_fence();

	pmemu_flush(memory, 128);
	_mm_sfence();
	pmemu_drain();
	expect_charged(2, 1);
	asm volatile("xsaveopt %0" : "+m"(state) : "a"(1), "d"(0));
	expect_charged(0, 0);
}

#define expect_blocks(nr_blocks)                            \
	do {                                                \
		pmemu_get_totals(&(struct pmemu_totals){}); \
		expect(mock.transfers == 4 * (nr_blocks));  \
		mock.transfers = 0;                         \
	} while (0)

/* A block that libpmemu has just opened takes a flush for free, if it is the same. */
#define expect_flushed_at(line, text, ...)                  \
	do {                                                \
		pmemu_flush(line, 1);                       \
		pmemu_get_totals(&(struct pmemu_totals){}); \
		mock.transfers = 0;                         \
		asm volatile(text : : __VA_ARGS__);         \
		expect_blocks(0);                           \
	} while (0)

static void addresses(void)
{
	static _Alignas(4096) char pool[1 << 16];
	_Alignas(256) char local[1024];
	register char *r13 asm("r13") = pool + 0x1000;
	register char *r12 asm("r12") = pool + 0x2000;
	register long r9 asm("r9");

	mock.block_lines = 4;
	mock_module(1);
	expect_blocks(0);
	for (int line = 0; line < 8; line++)
		_mm_clwb(pool + line * 64);
	expect_blocks(2);
	pmemu_flush(pool + 0x400 + 192, 128);
	expect_blocks(2);

	expect_flushed_at(pool + 0x800, "clwb (%0)", "b"(pool + 0x800));
	expect_flushed_at(pool + 0x900, "clwb -64(%0)", "a"(pool + 0xa00));
	expect_flushed_at(pool + 0x1000, "clwb (%0)", "r"(r13));
	expect_flushed_at(pool + 0x2000, "clwb (%0)", "r"(r12));
	expect_flushed_at(pool + 0x3000, "clwb 0x1000(%0)", "r"(r12));
	expect_flushed_at(pool + 0x4000, "clwb -0x1000(%0,%1,8)", "S"(pool),
			  "D"(0xa00L));
	expect_flushed_at(pool + 0x5000, "clwb (,%0,2)",
			  "d"((long)(pool + 0x5000) / 2));
	expect_flushed_at(pool + 0x6000, "clwb %0", "m"(pool[0x6000]));
	expect_flushed_at(local + 512, "clwb %0", "m"(local[512]));
	pmemu_flush(pool + 0x7000, 1);
	expect_blocks(1);
	r9 = 0x6000;
	asm volatile(".byte 0x66; xsaveopt (%0,%1)" : : "r"(r13), "r"(r9));
	expect_blocks(0);
}

#define GENERAL "rax, rbx, rcx, rdx, rsi, r8, r9, r10, r11, r12, r13, r14, r15"
#define VECTORS "0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15"
/* The carry, parity, adjust, zero, sign, direction and overflow flags. */
#define FLAGS 0xcd5

struct state {
	unsigned long flags, red_zone[2], general[13], vectors[16][4];
};

/* Loads the state, flushes and fences on an odd stack, and stores it back. */
void flush_in(struct state *state);
asm(".pushsection .text\n"
    ".macro each_register to_general, to_vector\n"
    ".set .Lat, 24\n"
    ".irp name, " GENERAL "\n"
    "\\to_general \\name\n"
    ".set .Lat, .Lat + 8\n"
    ".endr\n"
    ".irp number, " VECTORS "\n"
    "\\to_vector ymm\\number\n"
    ".set .Lat, .Lat + 32\n"
    ".endr\n"
    ".endm\n"
    ".macro load_general name; mov .Lat(%rdi), %\\name; .endm\n"
    ".macro store_general name; mov %\\name, .Lat(%rdi); .endm\n"
    ".macro load_vector name; vmovdqu .Lat(%rdi), %\\name; .endm\n"
    ".macro store_vector name; vmovdqu %\\name, .Lat(%rdi); .endm\n"
    ".globl flush_in; flush_in:\n"
    "push %rbx; push %r12; push %r13; push %r14; push %r15; push %rbp\n"
    "pushq (%rdi); popfq\n"
    "mov 8(%rdi), %rax; mov %rax, -8(%rsp)\n"
    "mov 16(%rdi), %rax; mov %rax, -128(%rsp)\n"
    "each_register load_general, load_vector\n"
    "clwb (%rdi); sfence\n"
    "each_register store_general, store_vector\n"
    "mov -8(%rsp), %rax; mov %rax, 8(%rdi)\n"
    "mov -128(%rsp), %rax; mov %rax, 16(%rdi)\n"
    "pushfq; popq (%rdi); cld; vzeroupper\n"
    "pop %rbp; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; ret\n"
    ".popsection");

/* A thread's first flush, and the last of each batch, go the long way. */
static void *keep_registers(void *unused)
{
	unsigned long word = 1, *end;
	struct state before, after;

	end = (unsigned long *)(&before + 1);
	for (int i = 0; i < 3 * PMEMU_FLUSH_BATCH_LINES; i++) {
		for (unsigned long *at = (unsigned long *)&before; at < end;
		     at++)
			*at = word = word * 6364136223846793005 + 1;
		before.flags = word >> 40 & FLAGS;
		after = before;
		errno = EDOM;
		flush_in(&after);
		after.flags &= FLAGS;
		expect(!memcmp(&before, &after, sizeof(after)) &&
		       errno == EDOM);
	}
	return unused;
}

static void registers(void)
{
	pthread_t thread;

	mock_module(300);
	keep_registers(NULL);
	expect(!pthread_create(&thread, NULL, keep_registers, NULL));
	expect(!pthread_join(thread, NULL));
	expect_charged(6 * PMEMU_FLUSH_BATCH_LINES,
		       6 * PMEMU_FLUSH_BATCH_LINES);
}

/* 300 lines, for the real module. The lab's CPU has no other kind of flush. */
static void inserts(void)
{
	for (int i = 0; i < 100; i++) {
		_mm_mfence();
		for (int line = 0; line < 3; line++)
			_mm_clflush(&memory[line * 64]);
		_mm_mfence();
	}
}

static void scattered(void)
{
	static _Alignas(256) char blocks[300][256];

	for (int i = 0; i < 300; i++)
		_mm_clflush(blocks[i]);
}

int main(int argc, char **argv)
{
	expect(argc == 2);
	if (!strcmp(argv[1], "forms"))
		forms();
	else if (!strcmp(argv[1], "addresses"))
		addresses();
	else if (!strcmp(argv[1], "registers"))
		registers();
	else if (!strcmp(argv[1], "inserts"))
		inserts();
	else if (!strcmp(argv[1], "scattered"))
		scattered();
	else
		errx(2, "there is no case %s", argv[1]);
	return 0;
}
