/* SPDX-License-Identifier: GPL-2.0 */
/* What this machine can count, and on which counters. */
#ifndef PMEMU_PMU_H
#define PMEMU_PMU_H

#include <linux/percpu.h>
#include <linux/cpumask.h>

#include "arch/x86/plan.h"
#include "uapi/pmemu_reasons.h"

/* Each fixed counter has four bits of control: OS, USR, any-thread, INT. */
#define PMEMU_FIXED_CTRL(counter, bits) ((u64)(bits) << 4 * (counter))
#define PMEMU_FIXED_KERNEL 0x1
#define PMEMU_FIXED_USER 0x2

/* A vendor's registers. Version 1 of either lacks the global ones. */
struct pmemu_pmu_layout {
	u32 select, counter, stride;
	u32 global_ctrl, global_status, global_clear;
};

/**
 * struct pmemu_pmu - the core PMU
 * @cpu: its table, or NULL
 * @obstacle: why nothing can be emulated here, if that is so
 * @count_obstacle: why nothing can even be counted, likewise
 * @id: the CPU's vendor and numbers
 * @layout: where its registers are
 * @nr_core_types: 2 on a hybrid CPU, else 1
 * @version: Intel's architectural version, or AMD's PerfMon version
 * @nr_counters: general counters that every core has
 * @nr_fixed: fixed counters, likewise
 * @usable: a mask of the general counters that are safe to program without perf
 * @counter_mask: the bits of a general counter
 * @fixed_mask: the bits of a fixed counter
 * @has_aperf: whether APERF and MPERF count
 * @is_guest: a hypervisor stands between us and the counters
 * @no_offcore: it has not passed the offcore response MSRs on
 * @e_cores: of a hybrid CPU
 * @low_power_cores: those of them that lack the L3 which the others have
 *
 * The first two follow the CPU's description, under pmemu_mutex and only while
 * the engine is stopped. The rest is as found at load.
 */
struct pmemu_pmu {
	const struct pmemu_cpu *cpu;
	enum pmemu_reason obstacle;
	enum pmemu_reason count_obstacle;
	struct pmemu_cpu_id id;
	const struct pmemu_pmu_layout *layout;
	unsigned int nr_core_types;
	unsigned int version;
	unsigned int nr_counters;
	unsigned int nr_fixed;
	u8 usable;
	u64 counter_mask;
	u64 fixed_mask;
	bool has_aperf;
	bool is_guest;
	bool no_offcore;
	struct cpumask e_cores;
	struct cpumask low_power_cores;
};

extern struct pmemu_pmu pmemu_pmu;

DECLARE_PER_CPU(enum pmemu_core_type, pmemu_core_type);

/* Of the calling CPU, while the engine runs. */
static inline enum pmemu_core_type pmemu_pmu_core_type(void)
{
	return __this_cpu_read(pmemu_core_type);
}

static inline bool pmemu_pmu_is_amd(void)
{
	return pmemu_pmu.id.vendor == PMEMU_VENDOR_AMD;
}

static inline bool pmemu_pmu_has_global_control(void)
{
	return pmemu_pmu.version >= 2;
}

static inline u32 pmemu_pmu_select_msr(unsigned int counter)
{
	return pmemu_pmu.layout->select + counter * pmemu_pmu.layout->stride;
}

static inline u32 pmemu_pmu_counter_msr(unsigned int counter)
{
	return pmemu_pmu.layout->counter + counter * pmemu_pmu.layout->stride;
}

void pmemu_pmu_detect(void);

/* Asks the calling CPU for its type, and notes it. The caller is bound to it. */
enum pmemu_core_type pmemu_pmu_identify_core(void);

/* Puts @cpu, which may be NULL, in force. */
void pmemu_pmu_set_table(const struct pmemu_cpu *cpu);

/* The counters of one core type, were @cpu its table, as the direct back end has them. */
struct pmemu_core_pmu pmemu_pmu_of_core(const struct pmemu_cpu *cpu,
					enum pmemu_core_type type);

/* A mask of BIT(enum pmemu_signal): what every core type here can count. */
u32 pmemu_pmu_signals(void);

#endif
