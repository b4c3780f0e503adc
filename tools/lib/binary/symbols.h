/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of a program or a library, by their place in its file. */
#ifndef PMEMU_BINARY_SYMBOLS_H
#define PMEMU_BINARY_SYMBOLS_H

#include "types.h"

struct pmemu_symbols;

/* NULL for what is not a readable ELF file, which the others take for one with none. */
struct pmemu_symbols *pmemu_symbols_open(const char *path);
void pmemu_symbols_close(struct pmemu_symbols *symbols);

/* The function at @offset, or NULL. The name lasts until the close. */
const char *pmemu_symbols_find(const struct pmemu_symbols *symbols, u64 offset);

#endif
