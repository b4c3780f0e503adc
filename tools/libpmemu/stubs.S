/* SPDX-License-Identifier: GPL-2.0 */
#include <cet.h>

#include "tools/libpmemu/stubs.h"

/* Eight vector and eight general registers, and a word that aligns the stack. */
#define FRAME_SIZE (8 * 16 + 8 * 8 + 8)

.macro begin name
	.globl \name
	.hidden \name
	.type \name, @function
	.balign STUB_SIZE
\name:
	.cfi_startproc
.endm

.macro end name
	.cfi_endproc
	.size \name, . - \name
.endm

.macro save register, offset, move
	\move %\register, \offset(%rsp)
.endm

.macro restore register, offset, move
	\move \offset(%rsp), %\register
.endm

/* A variadic function has the number of its vector arguments in %rax. */
.macro each_argument action
	.set .Loffset, 0
	.irp register, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
	\action \register, .Loffset, movaps
	.set .Loffset, .Loffset + 16
	.endr
	.irp register, rdi, rsi, rdx, rcx, r8, r9, rax, r11
	\action \register, .Loffset, movq
	.set .Loffset, .Loffset + 8
	.endr
.endm

	.text
begin settling_stubs
	.set .Lnumber, 0
	.rept NR_STUBS
	.balign STUB_SIZE
	endbr64
	mov $.Lnumber, %r11d
	jmp .Lsettle
	.set .Lnumber, .Lnumber + 1
	.endr

.Lsettle:
	sub $FRAME_SIZE, %rsp
	.cfi_adjust_cfa_offset FRAME_SIZE
	each_argument save
	call *pmemu_settle@GOTPCREL(%rip)
	each_argument restore
	add $FRAME_SIZE, %rsp
	.cfi_adjust_cfa_offset -FRAME_SIZE
	lea stub_functions(%rip), %r10
	jmp *(%r10, %r11, 8)
end settling_stubs

begin call_with
	push %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	mov %rdi, %r11
1:	push -8(%rsi, %rdx, 8)
	dec %rdx
	jnz 1b
	.irp register, rdi, rsi, rdx, rcx, r8, r9
	pop %\register
	.endr
	call *%r11
	leave
	.cfi_def_cfa %rsp, 8
	ret
end call_with

	.section .note.GNU-stack, "", @progbits
