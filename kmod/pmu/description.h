/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU's table from user space, in place of the built-in one. */
#ifndef PMEMU_PMU_DESCRIPTION_H
#define PMEMU_PMU_DESCRIPTION_H

#include "arch/refusal.h"
#include "arch/x86/description.h"

/* Puts @next in force, or changes nothing. Needs pmemu_mutex. */
int pmemu_description_apply(const struct pmemu_cpu_description *next,
			    struct pmemu_refusal *why);

#endif
