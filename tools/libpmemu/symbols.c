// SPDX-License-Identifier: GPL-2.0
/*
 * dlsym() will not do. Before glibc 2.34 it calls calloc(), and jemalloc's takes a
 * mutex, which is among the functions to be found. It also clears dlerror().
 */
#include "tools/libpmemu/symbols.h"

#include <stdbool.h>
#include <string.h>

/* Of a symbol that is only there for old programs. */
#define VERSION_HIDDEN 0x8000

struct gnu_hash {
	uint32_t nr_buckets, first_symbol, nr_bloom_words, bloom_shift;
	Elf64_Addr bloom[];
};

Elf64_Xword value_of(const struct link_map *object, Elf64_Sxword tag)
{
	for (const Elf64_Dyn *entry = object->l_ld; entry->d_tag != DT_NULL;
	     entry++)
		if (entry->d_tag == tag)
			return entry->d_un.d_val;
	return 0;
}

const void *table_of(const struct link_map *object, Elf64_Sxword tag)
{
	Elf64_Addr address = value_of(object, tag);

	/* The loader relocates only some of these, and none that is read-only. */
	if (address && address < object->l_addr)
		address += object->l_addr;
	return (void *)address;
}

/* The tables of versions are chained by offsets, and 0 ends a chain. */
static const void *follow(const void *entry, Elf64_Word offset)
{
	return offset ? (const char *)entry + offset : NULL;
}

const char *version_of(const struct link_map *object, uint32_t symbol)
{
	const Elf64_Versym *versions = table_of(object, DT_VERSYM);
	const Elf64_Verneed *library = table_of(object, DT_VERNEED);
	const Elf64_Verdef *defined = table_of(object, DT_VERDEF);
	const char *names = table_of(object, DT_STRTAB);
	Elf64_Versym number = versions ? versions[symbol] & ~VERSION_HIDDEN : 0;

	if (number <= VER_NDX_GLOBAL)
		return NULL;
	for (; defined; defined = follow(defined, defined->vd_next)) {
		const Elf64_Verdaux *own = follow(defined, defined->vd_aux);

		if (defined->vd_ndx == number)
			return &names[own->vda_name];
	}
	for (; library; library = follow(library, library->vn_next)) {
		const Elf64_Vernaux *needed = follow(library, library->vn_aux);

		for (; needed; needed = follow(needed, needed->vna_next))
			if (needed->vna_other == number)
				return &names[needed->vna_name];
	}
	return NULL;
}

/* A definition without a version stands in for every version. */
static bool has_version(const struct link_map *object, uint32_t symbol,
			const char *version)
{
	const Elf64_Versym *versions = table_of(object, DT_VERSYM);
	const char *own = version ? version_of(object, symbol) : NULL;

	if (own)
		return !strcmp(own, version);
	return !versions || !(versions[symbol] & VERSION_HIDDEN);
}

/* Returns the first of the symbols that may have this name, and sets their end. */
static uint32_t candidates(const struct link_map *object, const char *name,
			   uint32_t *end)
{
	const struct gnu_hash *table = table_of(object, DT_GNU_HASH);
	const uint32_t *buckets, *chains;
	uint32_t hash = 5381, first;

	if (!table) {
		const uint32_t *sysv_hash = table_of(object, DT_HASH);

		*end = sysv_hash ? sysv_hash[1] : 0;
		return 0;
	}
	buckets = (const uint32_t *)&table->bloom[table->nr_bloom_words];
	chains = &buckets[table->nr_buckets];
	for (; *name; name++)
		hash = hash * 33 + *name;
	*end = first = buckets[hash % table->nr_buckets];
	/* The lowest bit marks a chain's last symbol. */
	while (first && !(chains[(*end)++ - table->first_symbol] & 1))
		;
	return first;
}

uint32_t definition_in(const struct link_map *object, const char *name,
		       const char *version)
{
	const Elf64_Sym *symbols = table_of(object, DT_SYMTAB);
	const char *names = table_of(object, DT_STRTAB);
	uint32_t end;

	for (uint32_t i = candidates(object, name, &end); i < end; i++)
		if (symbols[i].st_shndx != SHN_UNDEF &&
		    !strcmp(&names[symbols[i].st_name], name) &&
		    has_version(object, i, version))
			return i;
	return STN_UNDEF;
}

void *function_at(const struct link_map *object, uint32_t symbol)
{
	const Elf64_Sym *symbols = table_of(object, DT_SYMTAB);
	void *function = (void *)(object->l_addr + symbols[symbol].st_value);

	switch (ELF64_ST_TYPE(symbols[symbol].st_info)) {
	case STT_GNU_IFUNC:
		return ((void *(*)(void))function)();
	case STT_OBJECT:
		return NULL;
	}
	return function;
}

/* The search ends at libc or sooner, so it meets no object that can be unloaded. */
void *next_function(const char *name)
{
	const struct link_map *object = _r_debug.r_map;

	while (object->l_ld != _DYNAMIC)
		object = object->l_next;
	while ((object = object->l_next)) {
		uint32_t symbol = definition_in(object, name, NULL);

		if (symbol)
			return function_at(object, symbol);
	}
	return NULL;
}
