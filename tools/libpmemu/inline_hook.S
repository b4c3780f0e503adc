/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What pmemu_inline.h calls after a flush or a fence. The compiler knows of no
 * call there, so any register or flag may be live, and the stack unaligned.
 */
#include <cet.h>

#define RED_ZONE 128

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
	/* That makes a struct hook_frame. */
	.irp register, r15, r14, r13, r12, r11, r10, r9, r8, rdi, rsi, rbp, rsp, rbx, rdx, rcx, rax
	push %\register
	.endr
	mov %rsp, %rbp
	mov %rsp, %rdi
	and $-16, %rsp
	cld
	call charge_inline
	mov %rbp, %rsp
	.irp register, rax, rcx, rdx
	pop %\register
	.endr
	/* The call has kept RBX, and R12 to R15. */
	add $2 * 8, %rsp
	.irp register, rbp, rsi, rdi, r8, r9, r10, r11
	pop %\register
	.endr
	add $4 * 8, %rsp
	popfq
	ret $8 + RED_ZONE
	.cfi_endproc
	.size pmemu_inline_hook, . - pmemu_inline_hook

	.section .note.GNU-stack, "", @progbits
