// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/binary/symbols.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct function {
	u64 address, size;
	const char *name;
};

struct pmemu_symbols {
	int fd;
	Elf *elf;
	/* By address. */
	struct function *functions;
	size_t count;
};

/* A stripped file has only the table of what it exports. */
static Elf_Scn *find_table(Elf *elf, GElf_Shdr *found)
{
	Elf_Scn *section = NULL, *table = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(elf, section))) {
		if (gelf_getshdr(section, &header) &&
		    (header.sh_type == SHT_SYMTAB ||
		     (header.sh_type == SHT_DYNSYM && !table))) {
			table = section;
			*found = header;
		}
	}
	return table;
}

static int by_address(const void *first, const void *second)
{
	const struct function *a = first, *b = second;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return strcmp(a->name, b->name);
}

static bool read_functions(struct pmemu_symbols *symbols)
{
	GElf_Shdr header = {};
	Elf_Data *data = elf_getdata(find_table(symbols->elf, &header), NULL);
	GElf_Sym symbol;

	if (!data)
		return false;
	symbols->functions = calloc(data->d_size / sizeof(Elf32_Sym) + 1,
				    sizeof(*symbols->functions));
	if (!symbols->functions)
		return false;
	for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(symbols->elf, header.sh_link,
					      symbol.st_name);

		if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
		    symbol.st_size)
			symbols->functions[symbols->count++] =
				(struct function){ symbol.st_value,
						   symbol.st_size, name };
	}
	qsort(symbols->functions, symbols->count, sizeof(*symbols->functions),
	      by_address);
	return true;
}

struct pmemu_symbols *pmemu_symbols_open(const char *path)
{
	struct pmemu_symbols *symbols = calloc(1, sizeof(*symbols));

	if (!symbols)
		return NULL;
	elf_version(EV_CURRENT);
	/* The path may name a pipe by now. */
	symbols->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	symbols->elf = elf_begin(symbols->fd, ELF_C_READ, NULL);
	if (symbols->elf && read_functions(symbols))
		return symbols;
	pmemu_symbols_close(symbols);
	return NULL;
}

void pmemu_symbols_close(struct pmemu_symbols *symbols)
{
	if (!symbols)
		return;
	elf_end(symbols->elf);
	if (symbols->fd >= 0)
		close(symbols->fd);
	free(symbols->functions);
	free(symbols);
}

static bool find_address(Elf *elf, u64 offset, u64 *address)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
		    offset - segment.p_offset < segment.p_filesz) {
			*address = segment.p_vaddr + offset - segment.p_offset;
			return true;
		}
	}
	return false;
}

static int against_function(const void *key, const void *element)
{
	const struct function *function = element;
	u64 address = *(const u64 *)key;

	if (address < function->address)
		return -1;
	return address - function->address >= function->size;
}

const char *pmemu_symbols_find(const struct pmemu_symbols *symbols, u64 offset)
{
	const struct function *function;
	u64 address;

	if (!symbols || !find_address(symbols->elf, offset, &address))
		return NULL;
	function = bsearch(&address, symbols->functions, symbols->count,
			   sizeof(*function), against_function);
	return function ? function->name : NULL;
}
