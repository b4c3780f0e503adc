/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_ARCH_NEEDS_H
#define PMEMU_ARCH_NEEDS_H

#include "types.h"

/* Signals for targets, as masks. One that is in both takes two counters. */
struct pmemu_needs {
	u32 user;
	/* In user and kernel mode together. */
	u32 with_kernel;
};

static inline bool pmemu_needs_any(struct pmemu_needs needs)
{
	return needs.user || needs.with_kernel;
}

static inline struct pmemu_needs pmemu_needs_add(struct pmemu_needs needs,
						 u32 signals, bool with_kernel)
{
	if (with_kernel)
		needs.with_kernel |= signals;
	else
		needs.user |= signals;
	return needs;
}

#endif
