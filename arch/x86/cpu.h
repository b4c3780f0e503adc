/* SPDX-License-Identifier: GPL-2.0 */
/* What pmemu knows of a CPU. Each is one row of cpus.c. */
#ifndef PMEMU_ARCH_X86_CPU_H
#define PMEMU_ARCH_X86_CPU_H

#include "arch/model.h"
#include "types.h"
#include "uapi/pmemu_netlink.h"
#include "uapi/pmemu_reasons.h"

enum pmemu_vendor {
	PMEMU_VENDOR_OTHER,
	PMEMU_VENDOR_INTEL,
	PMEMU_VENDOR_AMD,
};

struct pmemu_cpu_id {
	enum pmemu_vendor vendor;
	u32 family;
	u32 model;
	u32 stepping;
};

#define PMEMU_ANY_COUNTER 0xff
#define PMEMU_FIRST_FOUR_COUNTERS 0x0f

#define PMEMU_NR_OFFCORE_MSRS 2

struct pmemu_event {
	/*
	 * The vendor's name, or NULL where the CPU lacks the signal. "A+B" is
	 * one event with the bits of both.
	 */
	const char *name;
	/* The select register without enable, privilege and interrupt bits. */
	u64 config;
	/* For an offcore response MSR, or 0. */
	u64 offcore;
	/* A mask of the general counters that can count it. */
	u8 counters;
	/* An event on a counter of its own, whose count adds to this one's. */
	const struct pmemu_event *plus;
	/*
	 * What to count in its place where the machine rules it out: by the SMT
	 * erratum, or by having no offcore response MSRs, as a guest has none.
	 */
	const struct pmemu_event *otherwise;
};

/* How a core samples the addresses of its accesses. */
enum pmemu_sampling_facility {
	PMEMU_SAMPLING_NONE,
	/* With pmemu_pebs_events. */
	PMEMU_SAMPLING_PEBS,
	PMEMU_SAMPLING_IBS,
};

/* Every P-core from Skylake on has these, by enum pmemu_access. */
extern const struct pmemu_event pmemu_pebs_events[PMEMU_NR_ACCESSES];

struct pmemu_core {
	/* The event and unit mask that go with each offcore response MSR. */
	u16 offcore_config[PMEMU_NR_OFFCORE_MSRS];
	/* With SMT on, events D0 to D3 corrupt the sibling's counters. */
	bool smt_erratum;
	/* Its store stalls go on counting while a load stalls. */
	bool stalls_overlap;
	/* Event 3C/01 ticks with the TSC, and not with a slow bus clock. */
	bool has_tsc_event;
	/* The entries of its reorder buffer. Only INSTRUCTIONS needs them. */
	u16 window;
	enum pmemu_sampling_facility sampling;
	/* A sampled store does not say whether it hit L1, and so is of no use. */
	bool lacks_store_source;
	struct pmemu_event events[PMEMU_NR_SIGNALS];
};

/* Tells the models what they must know of the core that made @counts. */
static inline void pmemu_core_describe(const struct pmemu_core *core,
				       struct pmemu_counts *counts)
{
	counts->stalls_overlap = core->stalls_overlap;
	counts->window = core->window;
}

struct pmemu_model_range {
	u8 first, last;
	/* Or NULL. It is not the CPU's: Broadwell-DE has one, and Broadwell none. */
	const struct pmemu_uncore *uncore;
};

struct pmemu_cpu {
	/* For `like` in the config file. */
	const char *key;
	const char *name;
	enum pmemu_vendor vendor;
	u32 family;
	/* Ends at the first range whose last model is 0. */
	struct pmemu_model_range models[6];
	/* The models' own constants were fitted to real programs on it. */
	bool has_published_fit;
	/*
	 * From a load's issue until its stall event begins to count. DRAM's
	 * latency less this is the stall time per miss, where that cannot be
	 * calibrated.
	 */
	u32 l3_miss_known_ns;
	/* Why it cannot emulate, if that is so. */
	enum pmemu_reason obstacle;
	const struct pmemu_core *core[PMEMU_NR_CORE_TYPES];
};

#define for_each_model_range(range, cpu)                                       \
	for (range = (cpu)->models;                                            \
	     range < (cpu)->models + ARRAY_SIZE((cpu)->models) && range->last; \
	     range++)

/* Every table, then NULL. */
extern const struct pmemu_cpu *const pmemu_cpus[];

/* These give NULL for a CPU that has no table. */
const struct pmemu_cpu *pmemu_cpu_find(const struct pmemu_cpu_id *id);
const struct pmemu_cpu *pmemu_cpu_by_key(const char *key);
const struct pmemu_cpu *pmemu_cpu_by_name(const char *name);

/* The range of @cpu's models that has @id, or NULL. */
const struct pmemu_model_range *pmemu_cpu_models(const struct pmemu_cpu *cpu,
						 const struct pmemu_cpu_id *id);

/* NULL if the CPU lacks the core type or that lacks the signal. */
const struct pmemu_event *pmemu_cpu_event(const struct pmemu_cpu *cpu,
					  enum pmemu_core_type type,
					  enum pmemu_signal signal);

/* A mask of BIT(enum pmemu_signal): what all of its core types can count. */
u32 pmemu_cpu_signals(const struct pmemu_cpu *cpu);

/* The bits of a select register that say what to count, not when. */
u64 pmemu_config_bits(enum pmemu_vendor vendor);

#endif
