/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Has libpmemu charge a program's own flushes and fences, with no edit: give the
 * compiler "pkg-config --cflags --libs pmemu-inline". See libpmemu(3).
 *
 * It is read before the program's first line, so it includes nothing: that would
 * settle _GNU_SOURCE and the like too early.
 */
#if !defined(PMEMU_INLINE_H) && !defined(__ASSEMBLER__) && defined(__x86_64__)
#define PMEMU_INLINE_H

#pragma GCC system_header

/*
 * Each mnemonic becomes an assembler macro, which meets inline assembly and GCC's
 * intrinsics alike. It emits the instruction first, so that a prefix which is
 * given as ".byte 0x66" still belongs to it, and then:
 *
 *	lea	-128(%rsp), %rsp		past the red zone
 *	push	$LENGTH				of the instruction
 *	call	*pmemu_inline_hook@GOTPCREL(%rip)
 *
 * Those are bytes, which both syntaxes take. The hook undoes the first two, and
 * keeps every register and flag. The labels are numbers that no program would use.
 */
#define PMEMU_INLINE_WRAP(name)                \
	".macro pmemu_wrap_" #name "\n"        \
	".macro " #name " operands:vararg\n"   \
	".purgem " #name "\n"                  \
	"pmemu_hooked " #name ", \\operands\n" \
	"pmemu_wrap_" #name "\n"               \
	".endm\n"                              \
	".endm\n"                              \
	"pmemu_wrap_" #name "\n"

/* Link-time optimisation may join several files' copies. */
__asm__(".ifndef .Lpmemu_inline\n"
	".set .Lpmemu_inline, 1\n"
	".macro pmemu_hooked mnemonic, operands:vararg\n"
	"70366: \\mnemonic \\operands\n"
	"70367: .byte 0x48, 0x8d, 0x64, 0x24, 0x80\n"
	".byte 0x6a, 70367b - 70366b\n"
	".byte 0xff, 0x15\n"
	".long pmemu_inline_hook@GOTPCREL - 4\n"
	".endm\n"
	/* clang-format off */
	PMEMU_INLINE_WRAP(clflush)
	PMEMU_INLINE_WRAP(clflushopt)
	PMEMU_INLINE_WRAP(clwb)
	PMEMU_INLINE_WRAP(xsaveopt) /* with 0x66, CLWB for an old assembler */
	PMEMU_INLINE_WRAP(sfence)
	PMEMU_INLINE_WRAP(mfence)
	/* clang-format on */
	".endif\n");

#define PMEMU_INLINE_FUNCTION \
	extern __inline__ __attribute__((__gnu_inline__, __always_inline__))

#ifdef __cplusplus
extern "C" {
#endif

/* A compiler may make a full fence of a locked instruction, which has no macro. */
PMEMU_INLINE_FUNCTION void pmemu_inline_thread_fence(int pmemu_order)
{
	if (pmemu_order == __ATOMIC_SEQ_CST)
		__asm__ __volatile__("sfence" : : : "memory");
	__atomic_thread_fence(pmemu_order);
}

#define __atomic_thread_fence(order) pmemu_inline_thread_fence(order)
#define __sync_synchronize() pmemu_inline_thread_fence(__ATOMIC_SEQ_CST)

/* Its intrinsics do not pass through the assembler. */
#ifdef __clang__
#define PMEMU_INLINE_FLUSH(name)                                               \
	PMEMU_INLINE_FUNCTION void pmemu_inline_##name(const void *pmemu_line) \
	{                                                                      \
		__asm__ __volatile__(#name " %0"                               \
				     :                                         \
				     : "m"(*(const char *)pmemu_line)          \
				     : "memory");                              \
	}
#define PMEMU_INLINE_FENCE(name)                             \
	PMEMU_INLINE_FUNCTION void pmemu_inline_##name(void) \
	{                                                    \
		__asm__ __volatile__(#name : : : "memory");  \
	}

PMEMU_INLINE_FLUSH(clflush)
PMEMU_INLINE_FLUSH(clflushopt)
PMEMU_INLINE_FLUSH(clwb)
PMEMU_INLINE_FENCE(sfence)
PMEMU_INLINE_FENCE(mfence)

#define _mm_clflush pmemu_inline_clflush
#define _mm_sfence pmemu_inline_sfence
#define _mm_mfence pmemu_inline_mfence
#define __builtin_ia32_clflush pmemu_inline_clflush
#define __builtin_ia32_clflushopt pmemu_inline_clflushopt
#define __builtin_ia32_clwb pmemu_inline_clwb
#define __builtin_ia32_sfence pmemu_inline_sfence
#define __builtin_ia32_mfence pmemu_inline_mfence
#define __c11_atomic_thread_fence(order) pmemu_inline_thread_fence(order)
#endif

#ifdef __cplusplus
}
#endif

#endif
