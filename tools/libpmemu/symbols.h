/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finds functions as the loader would. It takes no lock and no memory, so an
 * allocator or a signal handler may lead here.
 */
#ifndef LIBPMEMU_SYMBOLS_H
#define LIBPMEMU_SYMBOLS_H

#include <link.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* What the dynamic section has under @tag: a number or a table; else 0 or NULL. */
Elf64_Xword value_of(const struct link_map *object, Elf64_Sxword tag);
const void *table_of(const struct link_map *object, Elf64_Sxword tag);

/* The version in which @object defines or needs its @symbol, or NULL. */
const char *version_of(const struct link_map *object, uint32_t symbol);

/* The symbol by which @object defines it, or 0. With no @version, the default one. */
uint32_t definition_in(const struct link_map *object, const char *name,
		       const char *version);

/* NULL if @symbol is a variable. */
void *function_at(const struct link_map *object, uint32_t symbol);

/* As dlsym(RTLD_NEXT, name) in a preloaded library, for a function of libc's. */
void *next_function(const char *name);

#pragma GCC visibility pop

#endif
