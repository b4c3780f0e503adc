// SPDX-License-Identifier: GPL-2.0
#include "arch/x86/cores.h"

/* Event, unit mask, edge, invert and counter mask. */
#define CONFIG_BITS 0xff84ffffULL
#define AMD_HIGH_EVENT_BITS 0xf00000000ULL
/* From version 6: the equality flag and the second unit mask. */
#define INTEL_HIGH_BITS 0xff1000000000ULL

const struct pmemu_cpu *const pmemu_cpus[] = {
	&pmemu_bonnell,
	&pmemu_westmere_ex,
	&pmemu_sandy_bridge,
	&pmemu_sandy_bridge_server,
	&pmemu_ivy_bridge,
	&pmemu_ivy_bridge_server,
	&pmemu_haswell,
	&pmemu_haswell_server,
	&pmemu_broadwell,
	&pmemu_broadwell_server,
	&pmemu_skylake,
	&pmemu_skylake_server,
	&pmemu_ice_lake,
	&pmemu_ice_lake_server,
	&pmemu_tiger_lake,
	&pmemu_rocket_lake,
	&pmemu_alder_lake,
	&pmemu_alder_lake_n,
	&pmemu_raptor_lake,
	&pmemu_meteor_lake,
	&pmemu_arrow_lake,
	&pmemu_lunar_lake,
	&pmemu_panther_lake,
	&pmemu_sapphire_rapids,
	&pmemu_emerald_rapids,
	&pmemu_granite_rapids,
	&pmemu_sierra_forest,
	&pmemu_clearwater_forest,
	&pmemu_zen2,
	&pmemu_zen3,
	&pmemu_zen4,
	&pmemu_zen5,
	NULL,
};

static const char *const signal_names[PMEMU_NR_SIGNALS] = {
	[PMEMU_SIGNAL_L3_STALLS] = "l3_stalls",
	[PMEMU_SIGNAL_STORE_STALLS] = "store_stalls",
	[PMEMU_SIGNAL_L2_STALLS] = "l2_stalls",
	[PMEMU_SIGNAL_L1_STALLS] = "l1_stalls",
	[PMEMU_SIGNAL_L3_HITS] = "l3_hits",
	[PMEMU_SIGNAL_L3_MISSES] = "l3_misses",
	[PMEMU_SIGNAL_REMOTE_LOADS] = "remote_loads",
	[PMEMU_SIGNAL_READ_LINES] = "read_lines",
	[PMEMU_SIGNAL_REMOTE_LINES] = "remote_lines",
	[PMEMU_SIGNAL_DIRTY_LINES] = "dirty_lines",
	[PMEMU_SIGNAL_FILLS] = "fills",
	[PMEMU_SIGNAL_FAR_FILLS] = "far_fills",
	[PMEMU_SIGNAL_REMOTE_FILLS] = "remote_fills",
	[PMEMU_SIGNAL_EXPANDER_FILLS] = "expander_fills",
	[PMEMU_SIGNAL_STORES] = "stores",
};

static bool same_text(const char *a, const char *b)
{
	while (*a && *a == *b) {
		a++;
		b++;
	}
	return *a == *b;
}

static bool matches(const struct pmemu_cpu *cpu, const struct pmemu_cpu_id *id)
{
	const struct pmemu_model_range *range;

	if (cpu->vendor != id->vendor || cpu->family != id->family)
		return false;
	for_each_model_range(range, cpu)
		if (id->model >= range->first && id->model <= range->last)
			return true;
	return false;
}

const struct pmemu_cpu *pmemu_cpu_find(const struct pmemu_cpu_id *id)
{
	const struct pmemu_cpu *const *cpu = pmemu_cpus;

	while (*cpu && !matches(*cpu, id))
		cpu++;
	return *cpu;
}

const struct pmemu_cpu *pmemu_cpu_by_key(const char *key)
{
	const struct pmemu_cpu *const *cpu = pmemu_cpus;

	while (*cpu && !same_text((*cpu)->key, key))
		cpu++;
	return *cpu;
}

const char *pmemu_signal_name(enum pmemu_signal signal)
{
	return signal_names[signal];
}

enum pmemu_signal pmemu_signal_by_name(const char *name)
{
	enum pmemu_signal signal;

	for (signal = 0; signal < PMEMU_NR_SIGNALS; signal++)
		if (same_text(signal_names[signal], name))
			break;
	return signal;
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
