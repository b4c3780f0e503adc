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
 * @armed: the bit of the one counter that is, or 0
 * @late_until: the jiffies until which an NMI that finds no overflow may be ours
 */
struct pmi_cpu {
	unsigned long armed;
	u64 late_until;
};

static DEFINE_PER_CPU(struct pmi_cpu, pmi_cpu);
static void (*report)(struct pt_regs *regs) __ro_after_init;

static void expect_late_nmi(void)
{
	this_cpu_write(pmi_cpu.late_until,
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

/* It keeps the select's other bits as found, so that a stranger's write still shows. */
static void turn_off(void)
{
	unsigned long armed = this_cpu_xchg(pmi_cpu.armed, 0);
	u64 select;
	u32 msr;

	if (!armed)
		return;
	msr = pmemu_pmu_select_msr(__ffs(armed));
	if (!pmemu_regs_read(msr, &select))
		pmemu_regs_write(msr, select & ~ARCH_PERFMON_EVENTSEL_INT);
	if (pmemu_pmu_has_global_control())
		pmemu_regs_write(pmemu_pmu.layout->global_clear, armed);
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	unsigned long armed = this_cpu_read(pmi_cpu.armed);

	if (armed && has_overflowed(__ffs(armed))) {
		report(regs);
		turn_off();
		/* There, this may be another source's NMI, with ours still to come. */
		if (pmemu_pmu_is_amd())
			expect_late_nmi();
	} else if (get_jiffies_64() >= this_cpu_read(pmi_cpu.late_until)) {
		return NMI_DONE;
	}
	unmask_interrupt();
	return NMI_HANDLED;
}

void pmemu_pmi_disarm(void)
{
	if (!this_cpu_read(pmi_cpu.armed))
		return;
	expect_late_nmi();
	turn_off();
}

bool pmemu_pmi_arm(unsigned int counter, u64 select, u32 count, u64 *shift)
{
	u64 start = -(u64)count & pmemu_pmu.counter_mask, found;
	u32 msr = pmemu_pmu_select_msr(counter);

	/* After an overflow, what is left is nearly the counter's whole range. */
	if (this_cpu_read(pmi_cpu.armed) == BIT(counter) &&
	    pmemu_pmu.counter_mask - pmemu_regs_read_counter(counter) <
		    2ULL * count)
		return true;
	pmemu_pmi_disarm();
	if (!pmemu_regs_hold(msr, ~ARCH_PERFMON_EVENTSEL_INT, select))
		return false;

	/* Intel's take 32 bits at this address, and extend the sign. */
	found = pmemu_regs_read_counter(counter);
	if (pmemu_regs_write(pmemu_pmu_counter_msr(counter), start))
		return false;
	*shift += start - found;

	/* A CPU on which perf has never counted may have it masked. */
	unmask_interrupt();
	this_cpu_write(pmi_cpu.armed, BIT(counter));
	if (!pmemu_regs_write(msr, select | ARCH_PERFMON_EVENTSEL_INT) &&
	    !has_overflowed(counter))
		return true;

	/* The kernel's own stalls were enough. An NMI may have come before INT was on. */
	this_cpu_write(pmi_cpu.armed, BIT(counter));
	pmemu_pmi_disarm();
	return false;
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
