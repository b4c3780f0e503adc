// SPDX-License-Identifier: GPL-2.0
/*
 * Decoding a large program takes seconds, so only the code before a flush's opcode is
 * decoded. From any byte, an x86 decoder falls into step within a few instructions.
 */
#include "tools/lib/binary/flushes.h"

#include <Zydis/Zydis.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/lib/binary/hook.h"
#include "types.h"

#define OPCODE "\x0f\xae"
/* Decoding starts this far before it. What is invalid in the second half is data. */
#define RUN_UP_BYTES 256
/* "clflush (%r10); lock ...", with which OpenSSL times the bus for entropy. */
#define OPENSSL_PROBE "\x41\x0f\xae\x3a\xf0"

struct code {
	ZydisDecoder decoder;
	const u8 *start, *end;
};

static bool starts_with(const struct code *code, const u8 *at,
			const char *bytes)
{
	return (size_t)(code->end - at) >= strlen(bytes) &&
	       !memcmp(at, bytes, strlen(bytes));
}

/* Returns the start of the instruction that @byte is in, or NULL in data. */
static const u8 *decode_up_to(const struct code *code, const u8 *byte,
			      ZydisDecodedInstruction *instruction)
{
	const u8 *at = byte - code->start > RUN_UP_BYTES ? byte - RUN_UP_BYTES :
							   code->start;

	for (;;) {
		if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(
			    &code->decoder, NULL, at, code->end - at,
			    instruction))) {
			if (byte - at++ < RUN_UP_BYTES / 2)
				return NULL;
		} else if (at + instruction->length > byte) {
			return at;
		} else {
			at += instruction->length;
		}
	}
}

static bool is_flush(ZydisMnemonic mnemonic)
{
	return mnemonic == ZYDIS_MNEMONIC_CLFLUSH ||
	       mnemonic == ZYDIS_MNEMONIC_CLFLUSHOPT ||
	       mnemonic == ZYDIS_MNEMONIC_CLWB;
}

static void count_in(const struct code *code, struct pmemu_flush_sites *sites)
{
	const u8 *next = code->start, *opcode;

	while ((opcode = memmem(next, code->end - next, OPCODE,
				strlen(OPCODE)))) {
		ZydisDecodedInstruction instruction;
		const u8 *start = decode_up_to(code, opcode, &instruction);

		next = start ? start + instruction.length : opcode + 1;
		if (!start || !is_flush(instruction.mnemonic) ||
		    starts_with(code, start, OPENSSL_PROBE))
			continue;
		if (!starts_with(code, next, PMEMU_HOOK_CALL_START)) {
			sites->bare++;
			continue;
		}
		sites->hooked++;
		if (instruction.mnemonic == ZYDIS_MNEMONIC_CLFLUSH &&
		    start > code->start &&
		    start[-1] == PMEMU_OPERAND_SIZE_PREFIX)
			sites->mistaken++;
	}
}

static void count_in_sections(Elf *elf, struct pmemu_flush_sites *sites)
{
	Elf_Scn *section = NULL;
	struct code code;
	GElf_Ehdr file;

	if (!gelf_getehdr(elf, &file))
		return;
	if (file.e_machine == EM_X86_64)
		ZydisDecoderInit(&code.decoder, ZYDIS_MACHINE_MODE_LONG_64,
				 ZYDIS_STACK_WIDTH_64);
	else if (file.e_machine == EM_386)
		ZydisDecoderInit(&code.decoder, ZYDIS_MACHINE_MODE_LEGACY_32,
				 ZYDIS_STACK_WIDTH_32);
	else
		return;
	while ((section = elf_nextscn(elf, section))) {
		const Elf_Data *data;
		GElf_Shdr header;

		if (!gelf_getshdr(section, &header) ||
		    !(header.sh_flags & SHF_EXECINSTR))
			continue;
		data = elf_rawdata(section, NULL);
		if (!data || !data->d_buf)
			continue;
		code.start = data->d_buf;
		code.end = code.start + data->d_size;
		count_in(&code, sites);
	}
}

struct pmemu_flush_sites pmemu_count_flush_sites(const char *path)
{
	struct pmemu_flush_sites sites = {};
	struct stat status;
	Elf *elf;
	int fd;

	/* A process may map a device, and to open one may do something. */
	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return sites;
	fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return sites;
	elf_version(EV_CURRENT);
	/* Not mapped: a build that truncates the file would kill us. */
	elf = elf_begin(fd, ELF_C_READ, NULL);
	count_in_sections(elf, &sites);
	elf_end(elf);
	close(fd);
	return sites;
}
