// SPDX-License-Identifier: GPL-2.0
/* Zydis lists the operands. This leaves out the dependences that a core renames away. */
#include "tools/lab/plugin/decode.h"

#include <Zydis/Zydis.h>
#include <stdbool.h>

#define ADD(array, slot, unused) add(array, sizeof(array), slot, unused)

static void add(uint8_t *slots, size_t size, enum slot slot, enum slot unused)
{
	for (size_t i = 0; slot != SLOT_NONE && i < size; i++) {
		if (slots[i] == unused)
			slots[i] = slot;
		if (slots[i] == slot)
			return;
	}
}

/* A core tracks the stack pointer as it decodes, so nothing waits for that. */
static enum slot slot_of(ZydisRegister reg)
{
	ZydisRegister whole = ZydisRegisterGetLargestEnclosing(
		ZYDIS_MACHINE_MODE_LONG_64, reg);

	if (whole == ZYDIS_REGISTER_RSP)
		return SLOT_NONE;
	if (ZydisRegisterGetClass(whole) == ZYDIS_REGCLASS_GPR64)
		return SLOT_GENERAL + ZydisRegisterGetId(whole);
	switch (ZydisRegisterGetClass(reg)) {
	case ZYDIS_REGCLASS_XMM:
		return SLOT_VECTOR + ZydisRegisterGetId(reg) % 16;
	case ZYDIS_REGCLASS_X87:
	case ZYDIS_REGCLASS_MMX:
		return SLOT_X87;
	default:
		return SLOT_NONE;
	}
}

static bool zeroes(const ZydisDecodedInstruction *insn,
		   const ZydisDecodedOperand *operands)
{
	switch (insn->mnemonic) {
	case ZYDIS_MNEMONIC_XOR:
	case ZYDIS_MNEMONIC_SUB:
	case ZYDIS_MNEMONIC_PXOR:
	case ZYDIS_MNEMONIC_XORPS:
	case ZYDIS_MNEMONIC_XORPD:
		return operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
		       operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
		       operands[0].reg.value == operands[1].reg.value &&
		       operands[0].size >= 32;
	default:
		return false;
	}
}

static enum fence fence_of(const ZydisDecodedInstruction *insn, bool loads)
{
	if (insn->attributes & ZYDIS_ATTRIB_HAS_LOCK)
		return FENCE_LOCKED;
	switch (insn->mnemonic) {
	case ZYDIS_MNEMONIC_XCHG:
		return loads ? FENCE_LOCKED : FENCE_NONE;
	case ZYDIS_MNEMONIC_MFENCE:
	case ZYDIS_MNEMONIC_CPUID:
		return FENCE_ALL;
	case ZYDIS_MNEMONIC_LFENCE:
	case ZYDIS_MNEMONIC_RDTSCP:
		return FENCE_LOADS;
	case ZYDIS_MNEMONIC_RDTSC:
		return FENCE_CLOCK;
	default:
		return FENCE_NONE;
	}
}

static void add_memory(struct op *op, const ZydisDecodedOperand *operand)
{
	enum slot base = slot_of(operand->mem.base);
	enum slot index = slot_of(operand->mem.index);

	/* LEA. */
	if (operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN) {
		ADD(op->reads, base, SLOT_NONE);
		ADD(op->reads, index, SLOT_NONE);
		return;
	}
	ADD(op->address, base, SLOT_NONE);
	ADD(op->address, index, SLOT_NONE);
	if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ)
		ADD(op->reads, SLOT_LOADED, SLOT_NONE);
}

static void add_register(struct op *op, const ZydisDecodedOperand *operand)
{
	enum slot slot = slot_of(operand->reg.value);
	bool keeps_old_bits = operand->size < 32 ||
			      operand->actions & ZYDIS_OPERAND_ACTION_CONDWRITE;

	if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ || keeps_old_bits)
		ADD(op->reads, slot, SLOT_NONE);
	if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
		ADD(op->writes, slot, SLOT_DISCARD);
}

/* The pointers and the count of a string instruction do not wait for its data. */
static bool steps_string(const ZydisDecodedInstruction *insn,
			 const ZydisDecodedOperand *operand)
{
	return insn->meta.category == ZYDIS_CATEGORY_STRINGOP &&
	       slot_of(operand->reg.value) != slot_of(ZYDIS_REGISTER_RAX);
}

static void add_flags(struct op *op, const ZydisAccessedFlags *flags)
{
	if (flags->tested & ~ZYDIS_CPUFLAG_DF)
		ADD(op->reads, SLOT_FLAGS, SLOT_NONE);
	if (flags->modified | flags->set_0 | flags->set_1 | flags->undefined)
		ADD(op->writes, SLOT_FLAGS, SLOT_DISCARD);
}

struct op decode(const void *bytes, size_t size)
{
	struct op op = { .writes = { SLOT_DISCARD, SLOT_DISCARD,
				     SLOT_DISCARD } };
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	ZydisDecodedInstruction insn;
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64,
			 ZYDIS_STACK_WIDTH_64);
	if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes, size, &insn,
					       operands)) ||
	    insn.mnemonic == ZYDIS_MNEMONIC_NOP)
		return op;

	/* Memory first, so that what is loaded never lacks a place. */
	for (int i = 0; i < insn.operand_count; i++)
		if (operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
			add_memory(&op, &operands[i]);
	op.fence = fence_of(&insn, op.reads[0] == SLOT_LOADED);
	for (int i = 0; i < insn.operand_count; i++)
		if (operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
		    !steps_string(&insn, &operands[i]))
			add_register(&op, &operands[i]);
	add_flags(&op, insn.cpu_flags);
	if (zeroes(&insn, operands))
		op.reads[0] = SLOT_NONE;
	return op;
}

enum persist_kind decode_persist_kind(const void *bytes, size_t size)
{
	ZydisDecodedInstruction insn;
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64,
			 ZYDIS_STACK_WIDTH_64);
	/* It is asked of every instruction, and most are too short to be any of these. */
	if (size < 3 || ZYAN_FAILED(ZydisDecoderDecodeInstruction(
				&decoder, NULL, bytes, size, &insn)))
		return PERSIST_NONE;
	switch (insn.mnemonic) {
	case ZYDIS_MNEMONIC_MOVNTI:
	case ZYDIS_MNEMONIC_MOVNTQ:
	case ZYDIS_MNEMONIC_MOVNTDQ:
	case ZYDIS_MNEMONIC_MOVNTPS:
	case ZYDIS_MNEMONIC_MOVNTPD:
	case ZYDIS_MNEMONIC_VMOVNTDQ:
	case ZYDIS_MNEMONIC_VMOVNTPS:
	case ZYDIS_MNEMONIC_VMOVNTPD:
		return PERSIST_NT_STORE;
	case ZYDIS_MNEMONIC_CLFLUSH:
	case ZYDIS_MNEMONIC_CLFLUSHOPT:
		return PERSIST_FLUSH;
	case ZYDIS_MNEMONIC_SFENCE:
	case ZYDIS_MNEMONIC_MFENCE:
		return PERSIST_FENCE;
	case ZYDIS_MNEMONIC_TEST:
		return insn.opcode == 0xf6 && insn.raw.modrm.mod != 3 &&
				       !insn.raw.imm[0].value.u ?
			       PERSIST_ANNOUNCEMENT :
			       PERSIST_NONE;
	default:
		return PERSIST_NONE;
	}
}
