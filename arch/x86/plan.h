/* SPDX-License-Identifier: GPL-2.0 */
/* Which event goes on which counter of one core type. */
#ifndef PMEMU_ARCH_X86_PLAN_H
#define PMEMU_ARCH_X86_PLAN_H

#include "arch/assign.h"
#include "arch/needs.h"
#include "arch/x86/cpu.h"
#include "uapi/pmemu_reasons.h"

#define PMEMU_MODE_USER 1
#define PMEMU_MODE_KERNEL 2

#define PMEMU_MAX_FIXED_COUNTERS 4
/* A plan numbers the fixed counters after the general ones. */
#define PMEMU_FIRST_FIXED PMEMU_MAX_COUNTERS
#define PMEMU_MAX_PLANNED (PMEMU_MAX_COUNTERS + PMEMU_MAX_FIXED_COUNTERS)

#define PMEMU_MAX_RAW_EVENTS 16
#define PMEMU_MAX_READERS (2 * PMEMU_MAX_RAW_EVENTS)

/* Where the counts for targets go. */
enum pmemu_slot {
	PMEMU_SLOT_CYCLES,
	PMEMU_SLOT_REF_CYCLES,
	PMEMU_SLOT_FIRST_SIGNAL,
	PMEMU_NR_SLOTS = PMEMU_SLOT_FIRST_SIGNAL + PMEMU_NR_SIGNALS
};

/* Which of the two kinds of cycles is counted. APERF and MPERF give the other. */
enum pmemu_clock {
	PMEMU_CLOCK_BOTH,
	PMEMU_CLOCK_CYCLES,
	PMEMU_CLOCK_REF_CYCLES,
};

/*
 * Instructions (0xc0) and cycles (0x3c) take their fixed counter if it is free.
 * 0x100 to 0x400 name the fixed counters' events, as in perf.
 */
struct pmemu_raw_event {
	u64 config;
	u64 offcore;
	u8 counters;
	/* PMEMU_MODE_*. With none, the event is not counted. */
	u8 modes;
};

static inline bool pmemu_raw_event_same(const struct pmemu_raw_event *a,
					const struct pmemu_raw_event *b)
{
	return a->config == b->config && a->offcore == b->offcore &&
	       a->modes == b->modes;
}

/* The PMU of one core type. A hybrid CPU has two. */
struct pmemu_core_pmu {
	enum pmemu_vendor vendor;
	/* NULL on an unknown CPU. */
	const struct pmemu_core *core;
	/* A mask of the general counters that may be used. */
	u8 general;
	u8 nr_fixed;
	bool smt;
	/* A guest's usually lacks the offcore response MSRs. */
	bool no_offcore;
	enum pmemu_clock clock;
};

/* What is to be counted on one core type. */
struct pmemu_demand {
	/* For targets: user mode's cycles and time, and these signals. */
	bool metered;
	struct pmemu_needs signals;
	struct pmemu_raw_event raw[PMEMU_MAX_RAW_EVENTS];
};

struct pmemu_planned {
	struct pmemu_raw_event event;
	u8 counter;
	/* For an offcore event, its MSR and the config that goes with that. */
	u8 offcore_msr;
	u64 select;
};

/* Adds a counter to a slot. Equal events are planned once and have two readers. */
struct pmemu_reader {
	u8 planned;
	/* An enum pmemu_slot, or the index of a raw event. */
	u8 slot;
};

struct pmemu_plan {
	enum pmemu_clock clock;
	unsigned int nr_planned;
	struct pmemu_planned planned[PMEMU_MAX_PLANNED];
	/*
	 * The readers of the clocks end at nr_clocks, those of user mode's signals at
	 * nr_user, and those with the kernel at nr_metered. The rest are raw events'.
	 */
	unsigned int nr_clocks, nr_user, nr_metered, nr_readers;
	struct pmemu_reader reader[PMEMU_MAX_READERS];
};

/* The signal that a reader counts, or PMEMU_NR_SIGNALS for a clock or a raw event. */
static inline enum pmemu_signal pmemu_plan_signal(const struct pmemu_plan *plan,
						  unsigned int reader)
{
	if (reader < plan->nr_clocks || reader >= plan->nr_metered)
		return PMEMU_NR_SIGNALS;
	return plan->reader[reader].slot - PMEMU_SLOT_FIRST_SIGNAL;
}

/* A mask of BIT(enum pmemu_signal): what the PMU has events for. */
u32 pmemu_core_pmu_signals(const struct pmemu_core_pmu *pmu);

enum pmemu_reason pmemu_plan_make(struct pmemu_plan *plan,
				  const struct pmemu_core_pmu *pmu,
				  const struct pmemu_demand *demand);

#endif
