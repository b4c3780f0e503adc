/* SPDX-License-Identifier: GPL-2.0 */
/* Each other C file here is one libFuzzer target, which defines fuzz(). */
#ifndef PMEMU_TESTS_FUZZ_H
#define PMEMU_TESTS_FUZZ_H

#include <stdbool.h>

#include "tools/lib/events/catalog.h"

/* text may be cut up. It ends in a zero byte, and may have more before size. */
void fuzz(char *text, size_t size);

/* Aborts unless condition holds, so that libFuzzer keeps the input. */
#define require(condition) fuzz_require(condition, #condition, __LINE__)
void fuzz_require(bool holds, const char *condition, int line);

/* Skylake-SP's built-in events, for the whole run. */
const struct pmemu_catalog *fuzz_catalog(void);

/* Resolves and works out an item, as `pmemuctl stat -e` would. */
void fuzz_count(const struct pmemu_catalog *catalog, const char *item);

#endif
