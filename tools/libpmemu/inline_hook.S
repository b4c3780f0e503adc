/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What pmemu_inline.h calls after a flush or a fence. The compiler knows of no
 * call there, so any register or flag may be live, and the stack unaligned.
 */
#include <cet.h>

#define RED_ZONE 128
/* The flags and ten registers. */
#define SAVED (11 * 8)

	.text
	.globl pmemu_inline_hook
	.type pmemu_inline_hook, @function
	.balign 16
pmemu_inline_hook:
	.cfi_startproc
	/* The caller's unwind table does not know that its stack has moved. */
	.cfi_undefined %rip
	endbr64
	pushfq
	.irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbp
	push %\register
	.endr
	mov %rsp, %rbp
	mov SAVED(%rbp), %rdi
	mov SAVED + 8(%rbp), %rsi
	and $-16, %rsp
	cld
	call charge_inline
	mov %rbp, %rsp
	.irp register, rbp, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	pop %\register
	.endr
	popfq
	ret $8 + RED_ZONE
	.cfi_endproc
	.size pmemu_inline_hook, . - pmemu_inline_hook

	.section .note.GNU-stack, "", @progbits
