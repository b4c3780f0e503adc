// SPDX-License-Identifier: GPL-2.0
/*
 * The back end that programs the PMU itself. Counters run freely and interrupt only
 * when armed, so wrapping around costs nothing but a mask.
 */
#include <linux/bitops.h>
#include <linux/percpu.h>
#include <asm/msr-index.h>
#include <asm/nmi.h>
#include <asm/perf_event.h>

#include "kmod/pmu/backend.h"
#include "kmod/pmu/x86/pmi.h"
#include "kmod/pmu/x86/regs.h"

#define FIXED_MSR(i) (MSR_ARCH_PERFMON_FIXED_CTR0 + (i))
#define OFFCORE_MSR(i) (MSR_OFFCORE_RSP_0 + (i))

#define FIXED_CTRL_ALL 0xf
#define FIXED_CTRL_ANY_ENABLE 0x3333ULL

#define CPUID_1_ECX_PDCM BIT(15)
#define PERF_CAP_FULL_WIDTH_WRITE BIT_ULL(13)

/* From here on perf uses other addresses, for which there is no reservation. */
#define FIRST_UNRESERVABLE_VERSION 6

/* A control register that a plan needs, and the bits of it that must stay as set. */
struct control {
	u32 msr;
	u64 mask, value, found;
};

struct direct_reader {
	u32 rdpmc, slot;
	u64 mask, last;
	/* Of a general counter, but for INT. */
	u64 select;
};

/**
 * struct direct_cpu - one CPU's counters, touched only there, interrupts off
 * @reader: the plan's readers, ready to read
 * @nr_readers: the entries in use
 * @control: what is programmed, in the order of writing
 * @nr_controls: the entries in use
 * @touched: a mask of the counters ever programmed since the claim
 * @found_count: the counters as they were
 * @found_status: the overflow bits as they were
 */
struct direct_cpu {
	struct direct_reader reader[PMEMU_MAX_READERS];
	unsigned int nr_readers;
	struct control control[PMEMU_MAX_COUNTERS + PMEMU_NR_OFFCORE_MSRS + 2];
	unsigned int nr_controls;
	unsigned long touched;
	u64 found_count[PMEMU_MAX_PLANNED];
	u64 found_status;
};

static DEFINE_PER_CPU(struct direct_cpu, direct_cpu);

static bool is_fixed(unsigned int counter)
{
	return counter >= PMEMU_FIRST_FIXED;
}

static u32 counter_msr(unsigned int counter)
{
	if (is_fixed(counter))
		return FIXED_MSR(counter - PMEMU_FIRST_FIXED);
	return pmemu_pmu_counter_msr(counter);
}

/* From a mask of a plan's counters to one for the global registers. */
static u64 global_bits(unsigned long counters)
{
	return (counters & (BIT(PMEMU_FIRST_FIXED) - 1)) |
	       counters >> PMEMU_FIRST_FIXED << INTEL_PMC_IDX_FIXED;
}

static void release_first(unsigned int nr)
{
	while (nr--) {
		release_perfctr_nmi(counter_msr(nr));
		release_evntsel_nmi(pmemu_pmu_select_msr(nr));
	}
}

/* Of the two reservations, only that of the select register shuts perf out. */
static int direct_claim(struct pmemu_refusal *why)
{
	unsigned int i;

	if (pmemu_pmu.version >= FIRST_UNRESERVABLE_VERSION)
		return pmemu_refuse(why, PMEMU_REASON_PMU_UNRESERVABLE);
	for (i = 0; i < pmemu_pmu.nr_counters; i++) {
		if (!reserve_evntsel_nmi(pmemu_pmu_select_msr(i)))
			goto err_release;
		if (!reserve_perfctr_nmi(counter_msr(i)))
			goto err_select;
	}
	return 0;

err_select:
	release_evntsel_nmi(pmemu_pmu_select_msr(i));
err_release:
	release_first(i);
	return pmemu_refuse(why, PMEMU_REASON_PERF_HOLDS_PMU);
}

static void direct_release(void)
{
	release_first(pmemu_pmu.nr_counters);
}

/* Firmware and /dev/cpu/N/msr users make no reservation. */
static int check_disabled(u32 msr, u64 enable_bits)
{
	u64 value;

	if (pmemu_regs_read(msr, &value))
		return -EIO;
	return value & enable_bits ? -EBUSY : 0;
}

int pmemu_direct_check_idle(void)
{
	unsigned int i;
	int err = 0;

	for (i = 0; i < pmemu_pmu.nr_counters && !err; i++)
		err = check_disabled(pmemu_pmu_select_msr(i),
				     ARCH_PERFMON_EVENTSEL_ENABLE);
	if (!err && pmemu_pmu.nr_fixed)
		err = check_disabled(MSR_CORE_PERF_FIXED_CTR_CTRL,
				     FIXED_CTRL_ANY_ENABLE);
	return err;
}

static int direct_cpu_claim(void)
{
	struct direct_cpu *cpu = this_cpu_ptr(&direct_cpu);
	int err = pmemu_direct_check_idle();
	unsigned int i;

	memset(cpu, 0, sizeof(*cpu));
	for (i = 0; i < pmemu_pmu.nr_counters && !err; i++)
		err = pmemu_regs_read(counter_msr(i), &cpu->found_count[i]);
	for (i = 0; i < pmemu_pmu.nr_fixed && !err; i++)
		err = pmemu_regs_read(FIXED_MSR(i),
				      &cpu->found_count[PMEMU_FIRST_FIXED + i]);
	if (!err && pmemu_pmu_has_global_control())
		err = pmemu_regs_read(pmemu_pmu.layout->global_status,
				      &cpu->found_status);
	return err;
}

/* All of them: whoever has rewritten one is not to be trusted with the rest. */
static int direct_cpu_check(unsigned int first, unsigned int end)
{
	const struct direct_cpu *cpu = this_cpu_ptr(&direct_cpu);
	const struct control *control;

	for (control = cpu->control; control < cpu->control + cpu->nr_controls;
	     control++)
		if (!pmemu_regs_hold(control->msr, control->mask,
				     control->value))
			return -EIO;
	return 0;
}

static void direct_cpu_read(unsigned int first, unsigned int end, u64 *sum)
{
	struct direct_reader *readers = this_cpu_ptr(direct_cpu.reader);
	struct direct_reader *reader;

	end = min(end, __this_cpu_read(direct_cpu.nr_readers));
	for (reader = readers + first; reader < readers + end; reader++) {
		u64 count = pmemu_regs_read_counter(reader->rdpmc);

		sum[reader->slot] += (count - reader->last) & reader->mask;
		reader->last = count;
	}
}

static bool direct_cpu_arm(unsigned int index, u32 count)
{
	struct direct_cpu *cpu = this_cpu_ptr(&direct_cpu);
	const struct direct_reader *reader = &cpu->reader[index];
	u64 shift = 0;
	unsigned int i;
	bool armed;

	if (index >= cpu->nr_readers || !reader->select)
		return false;
	armed = pmemu_pmi_arm(reader->rdpmc, reader->select, count, &shift);
	for (i = 0; i < cpu->nr_readers; i++)
		if (cpu->reader[i].rdpmc == reader->rdpmc)
			cpu->reader[i].last += shift;
	return armed;
}

static void restore_controls(struct direct_cpu *cpu)
{
	pmemu_pmi_disarm();
	while (cpu->nr_controls) {
		const struct control *control =
			&cpu->control[--cpu->nr_controls];

		pmemu_regs_restore(control->msr, control->found);
	}
}

/* Sets the bits of @mask, of which those of @changing go unchecked afterwards. */
static int set_control(struct direct_cpu *cpu, u32 msr, u64 mask, u64 value,
		       u64 changing)
{
	struct control *control = &cpu->control[cpu->nr_controls];
	unsigned int i;

	/* Two events can share an offcore MSR. */
	for (i = 0; i < cpu->nr_controls; i++)
		if (cpu->control[i].msr == msr)
			return 0;
	*control = (struct control){ .msr = msr,
				     .mask = mask & ~changing,
				     .value = value };
	if (pmemu_regs_read(msr, &control->found))
		return -EIO;
	cpu->nr_controls++;
	return pmemu_regs_write(msr, (control->found & ~mask) | value);
}

static u64 mode_bits(const struct pmemu_planned *planned, u64 user, u64 kernel)
{
	return (planned->event.modes & PMEMU_MODE_USER ? user : 0) |
	       (planned->event.modes & PMEMU_MODE_KERNEL ? kernel : 0);
}

static u64 select_of(const struct pmemu_planned *planned)
{
	return planned->select | ARCH_PERFMON_EVENTSEL_ENABLE |
	       mode_bits(planned, ARCH_PERFMON_EVENTSEL_USR,
			 ARCH_PERFMON_EVENTSEL_OS);
}

static int set_general(struct direct_cpu *cpu,
		       const struct pmemu_planned *planned)
{
	u32 msr = pmemu_pmu_select_msr(planned->counter);
	int err = 0;

	if (planned->event.offcore)
		err = set_control(cpu, OFFCORE_MSR(planned->offcore_msr),
				  U64_MAX, planned->event.offcore, 0);
	return err | set_control(cpu, msr, U64_MAX, select_of(planned),
				 ARCH_PERFMON_EVENTSEL_INT);
}

/* Goes on after a fault, so that one bad event does not stop the others. */
static bool set_controls(struct direct_cpu *cpu, const struct pmemu_plan *plan)
{
	u64 fixed_mask = 0, fixed_ctrl = 0;
	unsigned long counters = 0;
	unsigned int i;
	int err = 0;

	for (i = 0; i < plan->nr_planned; i++) {
		const struct pmemu_planned *planned = &plan->planned[i];
		unsigned int fixed = planned->counter - PMEMU_FIRST_FIXED;

		counters |= BIT(planned->counter);
		if (is_fixed(planned->counter)) {
			fixed_mask |= PMEMU_FIXED_CTRL(fixed, FIXED_CTRL_ALL);
			fixed_ctrl |= PMEMU_FIXED_CTRL(
				fixed, mode_bits(planned, PMEMU_FIXED_USER,
						 PMEMU_FIXED_KERNEL));
		} else {
			err |= set_general(cpu, planned);
		}
	}
	cpu->touched |= counters;
	if (fixed_mask)
		err |= set_control(cpu, MSR_CORE_PERF_FIXED_CTR_CTRL,
				   fixed_mask, fixed_ctrl, 0);
	if (pmemu_pmu_has_global_control())
		err |= set_control(cpu, pmemu_pmu.layout->global_ctrl,
				   global_bits(counters), global_bits(counters),
				   0);
	return !err;
}

static void set_reader(struct direct_reader *reader,
		       const struct pmemu_planned *planned, u8 slot)
{
	unsigned int counter = planned->counter;

	reader->select = is_fixed(counter) ? 0 : select_of(planned);
	if (is_fixed(counter)) {
		reader->rdpmc = INTEL_PMC_FIXED_RDPMC_BASE |
				(counter - PMEMU_FIRST_FIXED);
		reader->mask = pmemu_pmu.fixed_mask;
	} else {
		reader->rdpmc = counter;
		reader->mask = pmemu_pmu.counter_mask;
	}
	reader->slot = slot;
	reader->last = pmemu_regs_read_counter(reader->rdpmc);
}

static int direct_cpu_program(const struct pmemu_plan *plan)
{
	struct direct_cpu *cpu = this_cpu_ptr(&direct_cpu);
	unsigned int i;
	int err;

	restore_controls(cpu);
	/* Reading back catches a write that a hypervisor ignored. */
	err = set_controls(cpu, plan) ? direct_cpu_check(0, 0) : -EIO;
	/* Where it never took one, RDPMC may well fault. */
	if (err && !cpu->nr_readers)
		return err;

	for (i = 0; i < plan->nr_readers; i++)
		set_reader(&cpu->reader[i],
			   &plan->planned[plan->reader[i].planned],
			   plan->reader[i].slot);
	cpu->nr_readers = plan->nr_readers;
	return err;
}

/* On Intel, writes through the older address keep only 32 bits. */
static u32 writable_counter_msr(unsigned int counter)
{
	struct pmemu_cpuid leaf;

	if (is_fixed(counter) || pmemu_pmu_is_amd())
		return counter_msr(counter);
	pmemu_regs_cpuid(1, 0, &leaf);
	if (leaf.ecx & CPUID_1_ECX_PDCM &&
	    pmemu_regs_hold(MSR_IA32_PERF_CAPABILITIES,
			    PERF_CAP_FULL_WIDTH_WRITE,
			    PERF_CAP_FULL_WIDTH_WRITE))
		return MSR_IA32_PMC0 + counter;
	return counter_msr(counter);
}

static void direct_cpu_release(void)
{
	struct direct_cpu *cpu = this_cpu_ptr(&direct_cpu);
	unsigned int i;

	restore_controls(cpu);
	for_each_set_bit(i, &cpu->touched, PMEMU_MAX_PLANNED)
		pmemu_regs_restore(writable_counter_msr(i),
				   cpu->found_count[i]);

	/* A wrap sets an overflow bit even without an interrupt. */
	if (pmemu_pmu_has_global_control())
		pmemu_regs_restore(pmemu_pmu.layout->global_clear,
				   global_bits(cpu->touched) &
					   ~cpu->found_status);
}

const struct pmemu_backend pmemu_direct_backend = {
	.id = PMEMU_BACKEND_DIRECT,
	.claim = direct_claim,
	.release = direct_release,
	.cpu_claim = direct_cpu_claim,
	.cpu_program = direct_cpu_program,
	.cpu_release = direct_cpu_release,
	.cpu_read = direct_cpu_read,
	.cpu_check = direct_cpu_check,
	.cpu_arm = direct_cpu_arm,
};
