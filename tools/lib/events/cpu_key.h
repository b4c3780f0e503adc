/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU as perf names it: a decimal family, then model and stepping in hex. */
#ifndef PMEMU_EVENTS_CPU_KEY_H
#define PMEMU_EVENTS_CPU_KEY_H

#include "arch/x86/cpu.h"
#include "tools/lib/base/error.h"

#define PMEMU_EXAMPLE_CPU "GenuineIntel-6-55-4"

struct pmemu_cpu_key {
	struct pmemu_cpu_id id;
	bool has_stepping;
	char vendor[16];
	char text[48];
};

/* text is NULL for this machine. */
int pmemu_cpu_key_parse(const char *text, struct pmemu_cpu_key *key,
			struct pmemu_error *err);

/* Whether it is of Intel's family 6 and one of the models, which end at a 0. */
bool pmemu_cpu_key_is(const struct pmemu_cpu_key *key, const u8 *models);

#define PMEMU_MODELS(...) ((const u8[]){ __VA_ARGS__, 0 })

#endif
