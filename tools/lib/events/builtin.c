// SPDX-License-Identifier: GPL-2.0
/*
 * The model's events, those that PCL needs, and memory traffic. Names and
 * encodings are from Intel's perfmon files, and a test holds them to those.
 */
#include "tools/lib/events/builtin.h"

#include <stdio.h>
#include <string.h>

#include "arch/x86/uncore.h"
#include "tools/lib/events/fields.h"

#define GENS PMEMU_GENS
#define ALL GENS(HSW, SPR)
#define FOUR_COUNTERS 0x0f
#define EIGHT_COUNTERS 0xff

/* Before Ice Lake, counters 4 to 7 are there only with SMT off. */
static const struct {
	const char *name;
	u32 config;
	u32 generations;
	/* The generations in which it needs one of counters 0 to 3. */
	u32 limited;
} core_events[] = {
	{ "BR_INST_RETIRED.ALL_BRANCHES", 0x00c4, ALL, 0 },
	{ "BR_MISP_RETIRED.ALL_BRANCHES", 0x00c5, ALL, 0 },
	{ "CYCLE_ACTIVITY.CYCLES_NO_EXECUTE", 0x040004a3, GENS(HSW, HSW), ALL },
	{ "CYCLE_ACTIVITY.STALLS_LDM_PENDING", 0x060006a3, GENS(HSW, HSW),
	  ALL },
	{ "CYCLE_ACTIVITY.STALLS_MEM_ANY", 0x060006a3, GENS(BDW, BDW), 0 },
	{ "CYCLE_ACTIVITY.STALLS_MEM_ANY", 0x140014a3, GENS(SKL, ICL),
	  GENS(SKL, SKX) },
	{ "CYCLE_ACTIVITY.STALLS_TOTAL", 0x040004a3, GENS(BDW, SPR), 0 },
	{ "DTLB_LOAD_MISSES.MISS_CAUSES_A_WALK", 0x0108, GENS(HSW, SKX), 0 },
	{ "DTLB_LOAD_MISSES.WALK_COMPLETED", 0x0e08, GENS(ICL, ICL), ALL },
	{ "DTLB_LOAD_MISSES.WALK_COMPLETED", 0x0e12, GENS(SPR, SPR), ALL },
	{ "DTLB_STORE_MISSES.MISS_CAUSES_A_WALK", 0x0149, GENS(HSW, SKX), 0 },
	{ "DTLB_STORE_MISSES.WALK_COMPLETED", 0x0e49, GENS(ICL, ICL), ALL },
	{ "DTLB_STORE_MISSES.WALK_COMPLETED", 0x0e13, GENS(SPR, SPR), ALL },
	{ "EXE_ACTIVITY.BOUND_ON_LOADS", 0x050021a6, GENS(SPR, SPR), 0 },
	{ "FP_ARITH_INST_RETIRED.SCALAR", 0x03c7, GENS(BDW, SPR),
	  GENS(BDW, BDW) },
	{ "FP_ARITH_INST_RETIRED.VECTOR", 0xfcc7, GENS(BDW, SPR),
	  GENS(BDW, BDW) },
	{ "FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE", 0x04c7, GENS(BDW, SPR),
	  GENS(BDW, BDW) },
	{ "FP_ARITH_INST_RETIRED.4_FLOPS", 0x18c7, GENS(BDW, SPR),
	  GENS(BDW, BDW) },
	{ "FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE", 0x20c7, GENS(BDW, SPR),
	  GENS(BDW, BDW) },
	{ "FP_ARITH_INST_RETIRED.512B_PACKED_SINGLE", 0x80c7, GENS(SKX, SPR),
	  0 },
	{ "ICACHE.HIT", 0x0180, GENS(HSW, BDW), 0 },
	{ "ICACHE.MISSES", 0x0280, GENS(HSW, BDW), 0 },
	{ "ICACHE_64B.IFTAG_HIT", 0x0183, GENS(SKL, ICL), GENS(ICL, ICL) },
	{ "ICACHE_64B.IFTAG_MISS", 0x0283, GENS(SKL, ICL), GENS(ICL, ICL) },
	{ "INT_MISC.RECOVERY_CYCLES", 0x0100030d, GENS(HSW, BDW), 0 },
	{ "INT_MISC.RECOVERY_CYCLES", 0x010d, GENS(SKL, ICL), 0 },
	{ "INT_MISC.RECOVERY_CYCLES", 0x01ad, GENS(SPR, SPR), 0 },
	{ "ITLB_MISSES.MISS_CAUSES_A_WALK", 0x0185, GENS(HSW, SKX), 0 },
	{ "ITLB_MISSES.WALK_COMPLETED", 0x0e85, GENS(ICL, ICL), ALL },
	{ "ITLB_MISSES.WALK_COMPLETED", 0x0e11, GENS(SPR, SPR), ALL },
	{ "L1D.REPLACEMENT", 0x0151, ALL, GENS(ICL, SPR) },
	{ "L2_RQSTS.ALL_CODE_RD", 0xe424, ALL, GENS(ICL, SPR) },
	{ "L2_RQSTS.ALL_DEMAND_DATA_RD", 0xe124, ALL, GENS(ICL, SPR) },
	{ "L2_RQSTS.ALL_DEMAND_MISS", 0x2724, ALL, GENS(ICL, SPR) },
	{ "L2_RQSTS.ALL_DEMAND_REFERENCES", 0xe724, ALL & ~PMEMU_GEN_ICL,
	  GENS(SPR, SPR) },
	{ "L2_RQSTS.ALL_RFO", 0xe224, ALL, GENS(ICL, SPR) },
	{ "L2_RQSTS.CODE_RD_HIT", 0xc424, ALL, GENS(ICL, SPR) },
	{ "L2_RQSTS.CODE_RD_MISS", 0x2424, ALL, GENS(ICL, SPR) },
	{ "L2_RQSTS.DEMAND_DATA_RD_HIT", 0xc124, ALL, GENS(ICL, SPR) },
	{ "L2_RQSTS.DEMAND_DATA_RD_MISS", 0x2124, ALL, GENS(ICL, SPR) },
	{ "L2_RQSTS.RFO_HIT", 0xc224, ALL, GENS(ICL, SPR) },
	{ "L2_RQSTS.RFO_MISS", 0x2224, ALL, GENS(ICL, SPR) },
	{ "MEM_INST_RETIRED.ALL_LOADS", 0x81d0, GENS(SKL, SPR), ALL },
	{ "MEM_INST_RETIRED.ALL_STORES", 0x82d0, GENS(SKL, SPR), ALL },
	{ "MEM_INST_RETIRED.ANY", 0x83d0, GENS(SKL, SPR), ALL },
	{ "MEM_INST_RETIRED.LOCK_LOADS", 0x21d0, GENS(SKL, SPR), ALL },
	{ "MEM_LOAD_RETIRED.L1_HIT", 0x01d1, GENS(SKL, SPR), ALL },
	{ "MEM_LOAD_UOPS_RETIRED.L1_HIT", 0x01d1, GENS(HSW, BDW), ALL },
	{ "MEM_UOPS_RETIRED.ALL_LOADS", 0x81d0, GENS(HSW, BDW), ALL },
	{ "MEM_UOPS_RETIRED.ALL_STORES", 0x82d0, GENS(HSW, BDW), ALL },
	{ "MEM_UOPS_RETIRED.LOCK_LOADS", 0x21d0, GENS(HSW, BDW), ALL },
	{ "RESOURCE_STALLS.SB", 0x08a2, ALL, 0 },
};

static const char *const fixed_events[] = {
	"INST_RETIRED.ANY",
	"CPU_CLK_UNHALTED.THREAD",
	"CPU_CLK_UNHALTED.REF_TSC",
};

u32 pmemu_generation_of(const struct pmemu_cpu_key *key)
{
	static const struct {
		u32 generation;
		u8 models[8];
	} all[] = {
		{ PMEMU_GEN_HSW, { 0x3c, 0x3f, 0x45, 0x46 } },
		{ PMEMU_GEN_BDW, { 0x3d, 0x47, 0x4f, 0x56 } },
		{ PMEMU_GEN_SKL, { 0x4e, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6 } },
		{ PMEMU_GEN_SKX, { 0x55 } },
		{ PMEMU_GEN_ICL, { 0x6a, 0x6c, 0x7d, 0x7e } },
		{ PMEMU_GEN_SPR, { 0x8f, 0xcf, 0xad, 0xae } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		if (pmemu_cpu_key_is(key, all[i].models))
			return all[i].generation;
	return 0;
}

static struct pmemu_entry new_entry(const struct pmemu_cpu_key *key,
				    const char *unit, const char *name,
				    u64 config)
{
	struct pmemu_entry entry = {};

	pmemu_hw_event_init(&entry.event, pmemu_layout_of(key), unit);
	snprintf(entry.event.name, sizeof(entry.event.name), "%s", name);
	entry.event.config = config;
	return entry;
}

/* The tables overlap. */
static int add(struct pmemu_entry_list *list, const struct pmemu_entry *entry,
	       struct pmemu_error *err)
{
	for (size_t i = 0; i < list->count; i++)
		if (!strcmp(list->entries[i].event.name, entry->event.name) &&
		    !strcmp(list->entries[i].event.pmu, entry->event.pmu))
			return 0;
	return pmemu_entries_add(list, entry, err);
}

static int add_pcl_events(struct pmemu_entry_list *list,
			  const struct pmemu_cpu_key *key,
			  struct pmemu_error *err)
{
	u32 generation = pmemu_generation_of(key);

	for (size_t i = 0; generation && i < ARRAY_SIZE(fixed_events); i++) {
		struct pmemu_entry entry = new_entry(key, NULL, fixed_events[i],
						     0);

		pmemu_hw_event_fix(&entry.event, i);
		if (add(list, &entry, err))
			return -1;
	}
	for (size_t i = 0; i < ARRAY_SIZE(core_events); i++) {
		struct pmemu_entry entry = new_entry(
			key, NULL, core_events[i].name, core_events[i].config);
		struct pmemu_hw_event *event = &entry.event;

		event->counters_smt_off = core_events[i].limited & generation ?
						  FOUR_COUNTERS :
						  EIGHT_COUNTERS;
		event->counters = generation < PMEMU_GEN_ICL ?
					  FOUR_COUNTERS :
					  event->counters_smt_off;
		if (core_events[i].generations & generation &&
		    add(list, &entry, err))
			return -1;
	}
	return 0;
}

static int add_traffic(struct pmemu_entry_list *list,
		       const struct pmemu_cpu_key *key, const char *unit,
		       const struct pmemu_traffic_event *event,
		       const char *description, struct pmemu_error *err)
{
	struct pmemu_entry entry = new_entry(key, unit, event->name,
					     event->config);

	entry.event.config1 = event->filter;
	entry.event.counters = FOUR_COUNTERS;
	entry.event.counters_smt_off = FOUR_COUNTERS;
	entry.description = description;
	return add(list, &entry, err);
}

static int add_uncore_events(struct pmemu_entry_list *list,
			     const struct pmemu_cpu_key *key,
			     struct pmemu_error *err)
{
	const struct pmemu_uncore *uncore = pmemu_uncore_find(&key->id);
	const char *unit;

	if (!uncore)
		return 0;
	unit = uncore->nr_chas_msr ? "CHA" : "CBO";
	if (add_traffic(list, key, unit, &uncore->memory_reads,
			"Lines read from memory", err))
		return -1;
	return add_traffic(list, key, unit, &uncore->memory_writes,
			   "Lines written to memory", err);
}

/* unit is NULL unless the CPU is a hybrid. event may be NULL too. */
static int add_signal(struct pmemu_entry_list *list,
		      const struct pmemu_cpu_key *key, const char *unit,
		      const struct pmemu_event *event, struct pmemu_error *err)
{
	struct pmemu_entry entry;

	if (!event || !event->name)
		return 0;
	entry = new_entry(key, unit, event->name, event->config);
	entry.event.config1 = event->offcore;
	entry.event.extra_msr = event->offcore ? PMEMU_MSR_OFFCORE : 0;
	if (event->counters != PMEMU_ANY_COUNTER) {
		entry.event.counters = event->counters;
		entry.event.counters_smt_off = event->counters;
	}
	if (add(list, &entry, err) ||
	    add_signal(list, key, unit, event->plus, err))
		return -1;
	return add_signal(list, key, unit, event->otherwise, err);
}

static int add_model_events(struct pmemu_entry_list *list,
			    const struct pmemu_cpu_key *key,
			    struct pmemu_error *err)
{
	static const char *const units[PMEMU_NR_CORE_TYPES] = { "cpu_core",
								"cpu_atom" };
	const struct pmemu_cpu *cpu = pmemu_cpu_find(&key->id);

	for (int type = 0; cpu && type < PMEMU_NR_CORE_TYPES; type++) {
		const char *unit = cpu->core[0] && cpu->core[1] ? units[type] :
								  NULL;

		for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++)
			if (add_signal(list, key, unit,
				       pmemu_cpu_event(cpu, type, signal), err))
				return -1;
	}
	return 0;
}

int pmemu_builtin_events_add(struct pmemu_entry_list *list,
			     const struct pmemu_cpu_key *key,
			     struct pmemu_error *err)
{
	return add_pcl_events(list, key, err)		?:
		       add_model_events(list, key, err) ?:
		       add_uncore_events(list, key, err);
}
