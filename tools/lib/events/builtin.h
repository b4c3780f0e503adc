/* SPDX-License-Identifier: GPL-2.0 */
/* The events that are known without any file. */
#ifndef PMEMU_EVENTS_BUILTIN_H
#define PMEMU_EVENTS_BUILTIN_H

#include "tools/lib/events/cpu_key.h"
#include "tools/lib/events/entries.h"

/* Cores that share the events PCL is mapped to. Each is a bit of a mask. */
enum pmemu_generation {
	PMEMU_GEN_HSW = 1 << 0,
	PMEMU_GEN_BDW = 1 << 1,
	/* Without AVX-512, and with it. */
	PMEMU_GEN_SKL = 1 << 2,
	PMEMU_GEN_SKX = 1 << 3,
	PMEMU_GEN_ICL = 1 << 4,
	PMEMU_GEN_SPR = 1 << 5,
};

#define PMEMU_GENS(first, last) (2 * PMEMU_GEN_##last - PMEMU_GEN_##first)

/* 0 for any other CPU. */
u32 pmemu_generation_of(const struct pmemu_cpu_key *key);

int pmemu_builtin_events_add(struct pmemu_entry_list *list,
			     const struct pmemu_cpu_key *key,
			     struct pmemu_error *err);

#endif
