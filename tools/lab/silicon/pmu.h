/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One CPU's PMU. Calls are made with interrupts off on that CPU, or from
 * anywhere while it is offline. pmu.c counts, and msrs.c has the addresses.
 */
#ifndef LAB_SILICON_PMU_H
#define LAB_SILICON_PMU_H

#include <linux/percpu.h>
#include <linux/seq_file.h>

#include "tools/lab/silicon/cpus.h"

#define LAB_MSR_TSX_FORCE_ABORT 0x10f
#define LAB_MSR_OFFCORE 0x1a6
#define LAB_MSR_FIXED_CTRL 0x38d
#define LAB_MSR_GLOBAL_CTRL 0x38f
#define LAB_MSR_STATUS_RESET 0x390
#define LAB_MSR_AMD_GLOBAL_CTRL 0xc0000301
#define LAB_MSR_AMD_STATUS_RESET 0xc0000302

/* With the TSX microcode, this counter is right only while transactions abort. */
#define LAB_TSX_COUNTER 3

#define LAB_FIXED_FIELD_BITS 4
#define LAB_FIXED_INTERRUPT BIT(3)
#define LAB_GLOBAL_FIRST_FIXED 32
#define LAB_RDPMC_FIXED BIT(30)

enum lab_stat {
	LAB_STAT_MSR_READS,
	LAB_STAT_MSR_WRITES,
	LAB_STAT_COUNTER_READS,
	LAB_STAT_FAULTS,
	LAB_STAT_WRAPS,
	LAB_STAT_PERF_SETUPS,
	LAB_NR_STATS
};

/**
 * struct lab_counter - a counter, brought up to date only when looked at
 * @value: the register, as of the last look
 * @seen: the total of its input at that moment
 * @signal: what the controls wire it to
 * @rings: where it counts; 0 if it is stopped
 * @bit: its place in the global control and status
 * @interrupts: an overflow would raise an interrupt
 */
struct lab_counter {
	u64 value, seen;
	u64 signal;
	u8 rings, bit;
	bool interrupts;
};

enum lab_clock_fault {
	LAB_MPERF_STANDS = BIT(0),
	LAB_APERF_STANDS = BIT(1),
	LAB_CLOCKS_FAULT = BIT(2),
};

/**
 * struct lab_pmu - one CPU's registers
 * @core: its kind
 * @cpu: its number
 * @victim: the sibling thread, where events leak between the two; or NULL
 * @step: what an event adds to a counter: 1, unless a test breaks it
 * @smi_us: how long the firmware takes the CPU, before every other read of APERF
 * @aperf_reads: tells which those are
 * @clock_faults: enum lab_clock_fault bits
 * @select: the event selects
 * @offcore: the offcore response filters
 * @fixed_ctrl: four bits for each fixed counter, with the rings at the bottom
 * @global_ctrl: a bit for each counter; AMD has the register from Zen 4 on
 * @global_status: the same bits, for overflows
 * @alarmed: the general counters for whose overflow the plugin has an alarm
 * @has_had_alarms: @alarmed was not always 0, or addresses have been sampled
 * @counts_l1: a counter is wired to the L1 misses
 * @force_abort: the TSX microcode's register
 * @general: the general counters
 * @fixed: the fixed ones
 * @leaks: what each general counter has sent to @victim; see leak_lock
 * @stats: for debugfs
 */
struct lab_pmu {
	const struct lab_core *core;
	unsigned int cpu;
	struct lab_pmu *victim;
	s64 step;
	unsigned int smi_us, aperf_reads, clock_faults;
	u64 select[LAB_MAX_GENERAL], offcore[LAB_NR_OFFCORE];
	u64 fixed_ctrl, global_ctrl, global_status, alarmed, force_abort;
	bool has_had_alarms, counts_l1;
	struct lab_counter general[LAB_MAX_GENERAL], fixed[LAB_MAX_FIXED];
	struct lab_counter leaks[LAB_MAX_GENERAL];
	u64 stats[LAB_NR_STATS];
};

DECLARE_PER_CPU(struct lab_pmu, lab_pmus);

/* On the debug kernel this also catches a caller that can be preempted. */
static inline struct lab_pmu *lab_this_pmu(void)
{
	return per_cpu_ptr(&lab_pmus, smp_processor_id());
}

static inline u64 lab_counter_mask(const struct lab_pmu *pmu)
{
	return BIT_ULL(pmu->core->width) - 1;
}

/* All its counters, placed as in the global control. */
static inline u64 lab_counter_bits(const struct lab_core *core)
{
	return (BIT_ULL(core->nr_general) - 1) |
	       (BIT_ULL(core->nr_fixed) - 1) << LAB_GLOBAL_FIRST_FIXED;
}

/* Once for each CPU, while all are online. */
void lab_pmu_init(unsigned int cpu);
void lab_pmu_reset(struct lab_pmu *pmu);

/* Starts the counters that the firmware uses, if any. */
void lab_pmu_run_firmware(struct lab_pmu *pmu);

/* A control register changes only between these two. */
void lab_pmu_advance(struct lab_pmu *pmu);
void lab_pmu_wire(struct lab_pmu *pmu);

/* Adds @distance to the running counters, and wires them afresh, with that @step. */
void lab_pmu_disturb(struct lab_pmu *pmu, s64 distance, s64 step);

/* Around what is one instruction, which no NMI can split. Free until one is possible. */
static inline void lab_pmu_hold_nmi(const struct lab_pmu *pmu, bool held)
{
	if (pmu->has_had_alarms)
		lab_alarms_hold(pmu->cpu, held);
}

/* Each returns 0, or -EIO for a fault. */
int lab_pmu_read(struct lab_pmu *pmu, u32 msr, u64 *value);
int lab_pmu_write(struct lab_pmu *pmu, u32 msr, u64 value);
int lab_pmu_read_counter(struct lab_pmu *pmu, u32 index, u64 *value);

/* The addresses that Linux's own driver uses. */
u32 lab_select_msr(unsigned int index);
u32 lab_counter_msr(unsigned int index);

void lab_pmu_print(struct lab_pmu *pmu, struct seq_file *out);

#endif
