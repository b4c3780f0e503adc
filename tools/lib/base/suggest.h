/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_BASE_SUGGEST_H
#define PMEMU_BASE_SUGGEST_H

#include <stddef.h>

/* The name that word is most likely a slip for, or NULL if none is close. */
const char *pmemu_suggest(const char *word, const char *const *names,
			  size_t nr_names);

#endif
