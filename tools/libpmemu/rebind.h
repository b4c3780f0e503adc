/* SPDX-License-Identifier: GPL-2.0 */
/* Changes where the program, and the libraries that it starts with, call a function. */
#ifndef LIBPMEMU_REBIND_H
#define LIBPMEMU_REBIND_H

#include <stdbool.h>

#pragma GCC visibility push(hidden)

struct rebinding {
	bool (*wants)(const char *name);
	/* Returns what to call in place of @function, or NULL to leave it. */
	void *(*stand_in)(const char *name, void *function);
};

/* Whether one of those objects defines the function. */
bool starts_with_function(const char *name);

/* From a constructor. An object's calls of its own functions stay as they are. */
void rebind_imports(const struct rebinding *rebinding);

#pragma GCC visibility pop

#endif
