/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMUCTL_TARGET_PRELOAD_H
#define PMEMUCTL_TARGET_PRELOAD_H

#include <limits.h>

#include "tools/lib/base/error.h"

/* Finds the directory of pmemu's that holds @library, if the loader can preload from it. */
int preload_find(const char *library, char directory[PATH_MAX],
		 struct pmemu_error *err);

/* Adds to the LD_PRELOAD that a command will inherit. */
int preload_add(const char *directory, const char *library,
		struct pmemu_error *err);

#endif
