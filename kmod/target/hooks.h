/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks that targets need. Both calls need pmemu_mutex, and may be repeated. */
#ifndef PMEMU_TARGET_HOOKS_H
#define PMEMU_TARGET_HOOKS_H

#include "arch/refusal.h"

int pmemu_hooks_register(struct pmemu_refusal *why);
void pmemu_hooks_unregister(void);

#endif
