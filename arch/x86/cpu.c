// SPDX-License-Identifier: GPL-2.0
#include "arch/x86/cpu.h"

/* Event, unit mask, edge, invert and counter mask. */
#define CONFIG_BITS 0xff84ffffULL
#define AMD_HIGH_EVENT_BITS 0xf00000000ULL
/* From version 6: the equality flag and the second unit mask. */
#define INTEL_HIGH_BITS 0xff1000000000ULL

const struct pmemu_model_range *pmemu_cpu_models(const struct pmemu_cpu *cpu,
						 const struct pmemu_cpu_id *id)
{
	const struct pmemu_model_range *range;

	if (cpu->vendor != id->vendor || cpu->family != id->family)
		return NULL;
	for_each_model_range(range, cpu)
		if (id->model >= range->first && id->model <= range->last)
			return range;
	return NULL;
}

const struct pmemu_cpu *pmemu_cpu_find(const struct pmemu_cpu_id *id)
{
	const struct pmemu_cpu *const *cpu = pmemu_cpus;

	while (*cpu && !pmemu_cpu_models(*cpu, id))
		cpu++;
	return *cpu;
}

const struct pmemu_cpu *pmemu_cpu_by_key(const char *key)
{
	const struct pmemu_cpu *const *cpu = pmemu_cpus;

	while (*cpu && strcmp((*cpu)->key, key))
		cpu++;
	return *cpu;
}

const struct pmemu_cpu *pmemu_cpu_by_name(const char *name)
{
	const struct pmemu_cpu *const *cpu = pmemu_cpus;

	while (*cpu && strcmp((*cpu)->name, name))
		cpu++;
	return *cpu;
}

const struct pmemu_event *pmemu_cpu_event(const struct pmemu_cpu *cpu,
					  enum pmemu_core_type type,
					  enum pmemu_signal signal)
{
	const struct pmemu_event *event;

	if (!cpu->core[type])
		return NULL;
	event = &cpu->core[type]->events[signal];
	return event->name ? event : NULL;
}

u32 pmemu_cpu_signals(const struct pmemu_cpu *cpu)
{
	enum pmemu_signal signal;
	u32 signals = 0;

	for (signal = 0; signal < PMEMU_NR_SIGNALS; signal++)
		if (pmemu_cpu_event(cpu, PMEMU_CORE_MAIN, signal) &&
		    (!cpu->core[PMEMU_CORE_EFFICIENT] ||
		     pmemu_cpu_event(cpu, PMEMU_CORE_EFFICIENT, signal)))
			signals |= BIT(signal);
	return signals;
}

u64 pmemu_config_bits(enum pmemu_vendor vendor)
{
	return CONFIG_BITS | (vendor == PMEMU_VENDOR_AMD ? AMD_HIGH_EVENT_BITS :
							   INTEL_HIGH_BITS);
}
