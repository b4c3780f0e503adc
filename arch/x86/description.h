/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU as its user describes it: like a known one, or event by event. */
#ifndef PMEMU_ARCH_X86_DESCRIPTION_H
#define PMEMU_ARCH_X86_DESCRIPTION_H

#include "arch/x86/cpu.h"

/* A config of 0 is not given. No counters means those that are safe for any. */
struct pmemu_described_event {
	u64 config;
	u64 offcore;
	u64 counters;
};

/* All zeros for the built-in table. It has no padding, so memcmp() works. */
struct pmemu_cpu_description {
	const struct pmemu_cpu *like;
	struct pmemu_described_event events[PMEMU_NR_CORE_TYPES]
					   [PMEMU_NR_SIGNALS];
};

struct pmemu_described_cpu {
	struct pmemu_cpu cpu;
	struct pmemu_core core[PMEMU_NR_CORE_TYPES];
};

bool pmemu_description_is_empty(
	const struct pmemu_cpu_description *description);

/*
 * The table for the CPU @id: that of `like`, else its own, with the given events
 * laid over it. It may point into @storage. NULL if nothing is known.
 */
const struct pmemu_cpu *pmemu_description_table(
	const struct pmemu_cpu_description *description,
	const struct pmemu_cpu_id *id, struct pmemu_described_cpu *storage);

#endif
