#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# pmemu_inline.h under GCC, and the search for the flushes that it has not covered.

. tests/libpmemu/inline.bash

test_compiler cc g++

# assemble FLAG... <TEXT
assemble() { must cc "$@" -nostdlib -shared -o "$tmp/built" -x assembler -; }

assemble <<'END'
	clflush (%rdi)
	clflushopt 8(%r8)
	clwb (%rax,%rbx,8)
	.byte 0x66, 0x0f, 0xae, 0x30
END
check_eq "each kind of flush is found" "$(sites "$tmp/built")" "0 4"
head -c 4100 "$tmp/built" >"$tmp/cut"
assemble -m32 <<<'inc %eax; clflush (%eax)'
check_eq "in 32-bit code too" "$(sites "$tmp/built")" "0 1"
assemble <<'END'
	sfence
	xsaveopt (%rdi)
	mov $0x38ae0f, %eax
	lea 0x38ae0f90(%rip), %rax
	.fill 300, 1, 0x06
	clflush (%rax)
	.section .rodata
	clflush (%rax)
END
check_eq "but no fence, operand or data" "$(sites "$tmp/built")" "0 0"

must mkfifo "$tmp/fifo"
check_eq "nor any in what is no whole program" \
	"$(sites "$tmp/cut" "$tmp/fifo" "$tmp/absent" "$tmp" /dev/zero "$0" | sort -u)" "0 0"

library=$(cc -print-file-name=libpmem.so)
check_eq "libpmem has as many as objdump finds" "$(sites "$library")" "0 $(disassembled "$library")"
library=$(cc -print-file-name=libcrypto.so.3)
check_range "OpenSSL flushes to time the bus" "$(disassembled "$library")" 1 10
check_eq "which does not count" "$(sites "$library")" "0 0"

finish
