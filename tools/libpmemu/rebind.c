// SPDX-License-Identifier: GPL-2.0
/*
 * The objects that a program starts with are never unloaded, and all look symbols
 * up in one order. Neither holds for those of dlopen(), so they are left alone.
 */
#include "tools/libpmemu/rebind.h"

#include <sys/mman.h>

#include "tools/libpmemu/private.h"
#include "tools/libpmemu/symbols.h"

struct object {
	const struct link_map *map;
	const Elf64_Phdr *headers;
	Elf64_Half nr_headers;
	/* The pages that the loader has made read-only after relocating them. */
	Elf64_Addr relro_start, relro_end;
	bool relro_is_open;
};

static const struct link_map *last_at_start;

static const struct link_map *next_at_start(const struct link_map *map)
{
	if (map == last_at_start)
		return NULL;
	return map ? map->l_next : _r_debug.r_map;
}

static const struct link_map *(*note_last_at_start(void))(
	const struct link_map *map)
{
	for (const struct link_map *map = _r_debug.r_map; map;
	     map = map->l_next)
		last_at_start = map;
	return next_at_start;
}

/*
 * Returns the first object for NULL. An earlier constructor than ours may have called
 * dlopen(), but the loader runs an IFUNC's resolver before them all.
 */
static const struct link_map *next_object(const struct link_map *map)
	__attribute__((ifunc("note_last_at_start")));

bool starts_with_function(const char *name)
{
	const struct link_map *map = NULL;

	while ((map = next_object(map)))
		if (definition_in(map, name, NULL))
			return true;
	return false;
}

/* The function that the loader gives for an import, or NULL if that is in doubt. */
static void *imported_function(const char *name, const char *version)
{
	const struct link_map *map = NULL;

	while ((map = next_object(map))) {
		uint32_t symbol = definition_in(map, name, version);

		/* For no version, it may take an older one than the default. */
		if (symbol)
			return version || !version_of(map, symbol) ?
				       function_at(map, symbol) :
				       NULL;
	}
	return NULL;
}

static Elf64_Addr page_of(Elf64_Addr address)
{
	return address / PAGE_SIZE * PAGE_SIZE;
}

static int take_headers(struct dl_phdr_info *info,
			size_t size __attribute__((unused)), void *data)
{
	struct object *object = data;

	if (info->dlpi_name != object->map->l_name)
		return 0;
	object->headers = info->dlpi_phdr;
	object->nr_headers = info->dlpi_phnum;
	for (Elf64_Half i = 0; i < object->nr_headers; i++) {
		const Elf64_Phdr *header = &object->headers[i];
		Elf64_Addr start = info->dlpi_addr + header->p_vaddr;

		if (header->p_type != PT_GNU_RELRO)
			continue;
		object->relro_start = page_of(start);
		object->relro_end = page_of(start + header->p_memsz);
	}
	return 1;
}

static bool protect_relro(const struct object *object, int protection)
{
	return !mprotect((void *)object->relro_start,
			 object->relro_end - object->relro_start, protection);
}

static bool is_in_segment(const struct object *object, const void *address,
			  Elf64_Word flag)
{
	Elf64_Addr offset = (Elf64_Addr)address - object->map->l_addr;

	for (Elf64_Half i = 0; i < object->nr_headers; i++) {
		const Elf64_Phdr *header = &object->headers[i];

		if (header->p_type == PT_LOAD &&
		    offset - header->p_vaddr < header->p_memsz)
			return header->p_flags & flag;
	}
	return false;
}

/* False for a relocation in code, and for sealed pages. */
static bool make_writable(struct object *object, void **slot)
{
	if ((Elf64_Addr)slot < object->relro_start ||
	    (Elf64_Addr)slot >= object->relro_end)
		return is_in_segment(object, slot, PF_W);
	if (!object->relro_is_open)
		object->relro_is_open = protect_relro(object,
						      PROT_READ | PROT_WRITE);
	return object->relro_is_open;
}

/* Pointers are changed as well as calls, so that those of all callers stay equal. */
static void rebind_table(struct object *object, Elf64_Sxword table_tag,
			 Elf64_Sxword size_tag,
			 const struct rebinding *rebinding)
{
	const struct link_map *map = object->map;
	const Elf64_Sym *symbols = table_of(map, DT_SYMTAB);
	const Elf64_Rela *entry = table_of(map, table_tag);
	const char *names = table_of(map, DT_STRTAB);

	for (size_t left = value_of(map, size_tag) / sizeof(*entry); left;
	     left--, entry++) {
		void **slot = (void **)(map->l_addr + entry->r_offset);
		uint32_t symbol = ELF64_R_SYM(entry->r_info);
		const char *name = &names[symbols[symbol].st_name];
		void *function;
		bool is_lazy;

		if (!symbol || symbols[symbol].st_shndx != SHN_UNDEF ||
		    !rebinding->wants(name))
			continue;
		function = imported_function(name, version_of(map, symbol));
		/* Until its first call, a jump slot may lead to the object's own PLT. */
		is_lazy = ELF64_R_TYPE(entry->r_info) == R_X86_64_JUMP_SLOT &&
			  is_in_segment(object, *slot, PF_X);
		if (!function || (*slot != function && !is_lazy))
			continue;
		function = rebinding->stand_in(name, function);
		if (function && make_writable(object, slot))
			*slot = function;
	}
}

void rebind_imports(const struct rebinding *rebinding)
{
	const struct link_map *map = NULL;

	while ((map = next_object(map))) {
		struct object object = { .map = map };

		dl_iterate_phdr(take_headers, &object);
		rebind_table(&object, DT_RELA, DT_RELASZ, rebinding);
		rebind_table(&object, DT_JMPREL, DT_PLTRELSZ, rebinding);
		if (object.relro_is_open)
			protect_relro(&object, PROT_READ);
	}
}
