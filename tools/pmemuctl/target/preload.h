/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMUCTL_TARGET_PRELOAD_H
#define PMEMUCTL_TARGET_PRELOAD_H

#include "tools/lib/base/error.h"

/* Adds to LD_PRELOAD the path of pmemu's file or directory @name, with @suffix. */
int preload(const char *name, const char *suffix, struct pmemu_error *err);

#endif
