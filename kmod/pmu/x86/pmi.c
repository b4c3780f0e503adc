// SPDX-License-Identifier: GPL-2.0
/*
 * An armed counter has its top bit set and INT on, and has overflowed once that bit
 * is clear. The handler turns INT off again and leaves the count alone, so it can
 * come in the middle of a reading.
 */
#include <linux/jiffies.h>
#include <linux/percpu.h>
#include <asm/apic.h>
#include <asm/nmi.h>
#include <asm/perf_event.h>

#include "kmod/pmu/x86/pmi.h"
#include "kmod/pmu/x86/pmu.h"
#include "kmod/pmu/x86/regs.h"

/* How long after its overflow an NMI may come: perf's figure for AMD's cores. */
#define LATE_MS 100

/**
 * struct pmi_cpu - touched only on its CPU, with interrupts off or in the NMI
 * @armed: a mask of counters; changed atomically
 * @late_until: the jiffies until which an NMI that finds no overflow may be ours
 */
struct pmi_cpu {
	unsigned long armed;
	u64 late_until;
};

static DEFINE_PER_CPU(struct pmi_cpu, pmi_cpu);
static void (*report)(struct pt_regs *regs) __ro_after_init;

static void expect_late_nmi(struct pmi_cpu *cpu)
{
	WRITE_ONCE(cpu->late_until,
		   get_jiffies_64() + msecs_to_jiffies(LATE_MS));
}

/* Intel's cores mask it at each interrupt. Since Linux 6.6 modules lack apic_write(). */
static void unmask_interrupt(void)
{
	apic->write(APIC_LVTPC, APIC_DM_NMI);
}

static bool has_overflowed(unsigned int counter)
{
	return pmemu_regs_read_counter(counter) <= pmemu_pmu.counter_mask / 2;
}

/* It keeps the other bits as it finds them, so that a stranger's write still shows. */
static void turn_interrupt_off(unsigned int counter)
{
	u32 msr = pmemu_pmu_select_msr(counter);
	u64 select;

	if (!pmemu_regs_read(msr, &select))
		pmemu_regs_write(msr, select & ~ARCH_PERFMON_EVENTSEL_INT);
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	struct pmi_cpu *cpu = this_cpu_ptr(&pmi_cpu);
	unsigned long overflowed = 0;
	unsigned int counter;

	for_each_set_bit(counter, &cpu->armed, PMEMU_MAX_COUNTERS) {
		if (!has_overflowed(counter))
			continue;
		turn_interrupt_off(counter);
		clear_bit(counter, &cpu->armed);
		overflowed |= BIT(counter);
	}
	if (!overflowed)
		return get_jiffies_64() < READ_ONCE(cpu->late_until);

	if (pmemu_pmu_has_global_control())
		pmemu_regs_write(pmemu_pmu.layout->global_clear, overflowed);
	/* There, this may be another source's NMI, with ours still to come. */
	if (pmemu_pmu_is_amd())
		expect_late_nmi(cpu);
	if (cpu->armed)
		unmask_interrupt();
	report(regs);
	/* After more than one, Linux lets the next NMI find nothing. */
	return hweight_long(overflowed);
}

bool pmemu_pmi_arm(unsigned int counter, u64 select, u32 count, u64 *shift)
{
	struct pmi_cpu *cpu = this_cpu_ptr(&pmi_cpu);
	u64 start = -(u64)count & pmemu_pmu.counter_mask, found;
	u32 msr = pmemu_pmu_select_msr(counter);

	if (test_bit(counter, &cpu->armed))
		return true;
	if (!pmemu_regs_hold(msr, ~ARCH_PERFMON_EVENTSEL_INT, select))
		return false;

	/* Intel's take 32 bits at this address, and extend the sign. */
	found = pmemu_regs_read_counter(counter);
	if (pmemu_regs_write(pmemu_pmu_counter_msr(counter), start))
		return false;
	*shift += start - found;

	unmask_interrupt();
	set_bit(counter, &cpu->armed);
	if (!pmemu_regs_write(msr, select | ARCH_PERFMON_EVENTSEL_INT) &&
	    !has_overflowed(counter))
		return true;

	/* It counts the kernel too, and has overflowed: with INT on, or too soon. */
	expect_late_nmi(cpu);
	clear_bit(counter, &cpu->armed);
	turn_interrupt_off(counter);
	return false;
}

void pmemu_pmi_forget(void)
{
	struct pmi_cpu *cpu = this_cpu_ptr(&pmi_cpu);

	if (!READ_ONCE(cpu->armed))
		return;
	expect_late_nmi(cpu);
	xchg(&cpu->armed, 0);
}

int __init pmemu_pmi_init(void (*on_overflow)(struct pt_regs *regs))
{
	report = on_overflow;
	return register_nmi_handler(NMI_LOCAL, on_nmi, 0, KBUILD_MODNAME);
}

void pmemu_pmi_exit(void)
{
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
}
