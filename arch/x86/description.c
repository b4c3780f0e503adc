// SPDX-License-Identifier: GPL-2.0
#include "arch/x86/description.h"

static bool has_events(const struct pmemu_cpu_description *description,
		       enum pmemu_core_type type)
{
	unsigned int signal;

	for (signal = 0; signal < PMEMU_NR_SIGNALS; signal++)
		if (description->events[type][signal].config)
			return true;
	return false;
}

static bool has_any_events(const struct pmemu_cpu_description *description)
{
	return has_events(description, PMEMU_CORE_MAIN) ||
	       has_events(description, PMEMU_CORE_EFFICIENT);
}

bool pmemu_description_is_empty(const struct pmemu_cpu_description *description)
{
	return !description->like && !has_any_events(description);
}

static void overlay(struct pmemu_core *core, enum pmemu_vendor vendor,
		    const struct pmemu_described_event *given)
{
	u8 safe = vendor == PMEMU_VENDOR_INTEL ? PMEMU_FIRST_FOUR_COUNTERS :
						 PMEMU_ANY_COUNTER;
	unsigned int signal;

	for (signal = 0; signal < PMEMU_NR_SIGNALS; signal++)
		if (given[signal].config)
			core->events[signal] = (struct pmemu_event){
				.name = pmemu_signal_name(signal),
				.config = given[signal].config,
				.offcore = given[signal].offcore,
				.counters = given[signal].counters ?: safe,
			};
}

const struct pmemu_cpu *pmemu_description_table(
	const struct pmemu_cpu_description *description,
	const struct pmemu_cpu_id *id, struct pmemu_described_cpu *storage)
{
	const struct pmemu_cpu *base = description->like ?: pmemu_cpu_find(id);
	struct pmemu_cpu *cpu = &storage->cpu;
	enum pmemu_core_type type;

	if (!has_any_events(description))
		return base;

	*cpu = base ? *base : (struct pmemu_cpu){ .vendor = id->vendor };
	cpu->key = "described";
	cpu->name = "as described in the config file";
	cpu->obstacle = PMEMU_REASON_NONE;
	for (type = 0; type < PMEMU_NR_CORE_TYPES; type++) {
		struct pmemu_core *core = &storage->core[type];

		if (!has_events(description, type))
			continue;
		*core = cpu->core[type] ? *cpu->core[type] :
					  (struct pmemu_core){};
		overlay(core, cpu->vendor, description->events[type]);
		cpu->core[type] = core;
	}
	return cpu;
}
