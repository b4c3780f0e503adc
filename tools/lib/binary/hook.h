/* SPDX-License-Identifier: GPL-2.0 */
/* The call that pmemu_inline.h puts after an instruction. Built programs have it for good. */
#ifndef PMEMU_BINARY_HOOK_H
#define PMEMU_BINARY_HOOK_H

#define PMEMU_HOOK_CALL_START "\x48\x8d\x64\x24\x80\x6a"
#define PMEMU_HOOK_CALL_BYTES 13

/* The hook takes this byte for a prefix even just before the instruction. */
#define PMEMU_OPERAND_SIZE_PREFIX 0x66

#endif
