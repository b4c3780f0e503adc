// SPDX-License-Identifier: GPL-2.0
#include <linux/bitfield.h>
#include <linux/cpu.h>
#include <linux/init.h>
#include <linux/smp.h>
#include <asm/cpufeature.h>
#include <asm/msr-index.h>
#include <asm/perf_event.h>
#include <asm/tsc.h>

#include "kmod/pmu/x86/pmu.h"
#include "kmod/pmu/x86/regs.h"

#define CPUID_1_ECX_HYPERVISOR BIT(31)
#define CPUID_4_EAX_TYPE GENMASK(4, 0)
#define CPUID_4_EAX_LEVEL GENMASK(7, 5)
#define CPUID_4_MAX_CACHES 8
#define CPUID_7_EDX_RTM_ALWAYS_ABORT BIT(11)
#define CPUID_7_EDX_TSX_FORCE_ABORT BIT(13)
#define CPUID_7_EDX_HYBRID BIT(15)
#define CPUID_1A_CORE_TYPE_SHIFT 24
#define CPUID_1A_ATOM 0x20
#define CPUID_80000001_ECX_PERFCTR_CORE BIT(23)
#define CPUID_80000022_EAX_PERFMON_V2 BIT(0)
#define CPUID_80000022_EBX_NR_COUNTERS 0xfU

/* Demand reads and L2 prefetches, which every offcore response MSR has. */
#define OFFCORE_TEST_BITS 0x11

#define AMD_NR_COUNTERS 6
#define AMD_COUNTER_BITS 48

/* Narrower counters could wrap twice between two readings. */
#define COUNTER_BITS_MIN 40

static const struct pmemu_pmu_layout intel_layout = {
	.select = MSR_ARCH_PERFMON_EVENTSEL0,
	.counter = MSR_ARCH_PERFMON_PERFCTR0,
	.stride = 1,
	.global_ctrl = MSR_CORE_PERF_GLOBAL_CTRL,
	.global_status = MSR_CORE_PERF_GLOBAL_STATUS,
	.global_clear = MSR_CORE_PERF_GLOBAL_OVF_CTRL,
};

static const struct pmemu_pmu_layout amd_layout = {
	.select = MSR_F15H_PERF_CTL,
	.counter = MSR_F15H_PERF_CTR,
	.stride = 2,
	.global_ctrl = 0xc0000301,
	.global_status = 0xc0000300,
	.global_clear = 0xc0000302,
};

struct pmemu_pmu pmemu_pmu __read_mostly;
DEFINE_PER_CPU(enum pmemu_core_type, pmemu_core_type);

static struct pmemu_cpuid cpuid_here(u32 leaf)
{
	struct pmemu_cpuid answer;

	preempt_disable();
	pmemu_regs_cpuid(leaf, 0, &answer);
	preempt_enable();
	return answer;
}

static bool is_atom(void)
{
	return cpuid_here(0x1a).eax >> CPUID_1A_CORE_TYPE_SHIFT ==
	       CPUID_1A_ATOM;
}

enum pmemu_core_type pmemu_pmu_identify_core(void)
{
	bool efficient = pmemu_pmu.nr_core_types > 1 && is_atom();
	enum pmemu_core_type type = efficient ? PMEMU_CORE_EFFICIENT :
						PMEMU_CORE_MAIN;

	this_cpu_write(pmemu_core_type, type);
	return type;
}

static u64 __init mask_of_width(unsigned int bits)
{
	return bits >= COUNTER_BITS_MIN && bits <= 64 ?
		       GENMASK_ULL(bits - 1, 0) :
		       0;
}

static bool __init has_l3(void)
{
	struct pmemu_cpuid cache;
	u32 i;

	for (i = 0; i < CPUID_4_MAX_CACHES; i++) {
		pmemu_regs_cpuid(4, i, &cache);
		if (!FIELD_GET(CPUID_4_EAX_TYPE, cache.eax))
			break;
		if (FIELD_GET(CPUID_4_EAX_LEVEL, cache.eax) == 3)
			return true;
	}
	return false;
}

/* Keeps what all cores have in common. */
static void __init detect_intel_core(void *arg)
{
	union cpuid10_eax eax = { .full = cpuid_here(0xa).eax };
	union cpuid10_edx edx = { .full = cpuid_here(0xa).edx };
	struct pmemu_pmu *pmu = &pmemu_pmu;
	unsigned long *kinds = arg;

	__set_bit(is_atom(), kinds);
	if (is_atom()) {
		cpumask_set_cpu(smp_processor_id(), &pmu->e_cores);
		if (!has_l3())
			cpumask_set_cpu(smp_processor_id(),
					&pmu->low_power_cores);
	}
	pmu->version = eax.split.version_id;
	pmu->nr_counters = min_t(unsigned int, pmu->nr_counters,
				 eax.split.num_counters);
	pmu->nr_fixed = min_t(unsigned int, pmu->nr_fixed,
			      edx.split.num_counters_fixed);
	pmu->counter_mask = mask_of_width(eax.split.bit_width);
	pmu->fixed_mask = mask_of_width(edx.split.bit_width_fixed);
}

/* As perf does, in check_msr(): a hypervisor may fault a write, or ignore it. */
static bool __init offcore_works(void)
{
	bool works = false;
	u64 found;

	local_irq_disable();
	if (!pmemu_regs_read(MSR_OFFCORE_RSP_0, &found) &&
	    !pmemu_regs_write(MSR_OFFCORE_RSP_0, found ^ OFFCORE_TEST_BITS)) {
		works = pmemu_regs_hold(MSR_OFFCORE_RSP_0, U64_MAX,
					found ^ OFFCORE_TEST_BITS);
		pmemu_regs_restore(MSR_OFFCORE_RSP_0, found);
	}
	local_irq_enable();
	return works;
}

static void __init detect_intel(struct pmemu_pmu *pmu)
{
	unsigned long kinds = 0;
	int cpu;

	pmu->nr_counters = PMEMU_MAX_COUNTERS;
	pmu->nr_fixed = PMEMU_MAX_FIXED_COUNTERS;
	cpus_read_lock();
	for_each_online_cpu(cpu)
		smp_call_function_single(cpu, detect_intel_core, &kinds, true);
	cpus_read_unlock();

	if (pmu->version < 2 || !pmu->fixed_mask)
		pmu->nr_fixed = 0;
	if (hweight_long(kinds) > 1 || cpuid_here(7).edx & CPUID_7_EDX_HYBRID)
		pmu->nr_core_types = PMEMU_NR_CORE_TYPES;
	else
		cpumask_clear(&pmu->e_cores);
	/* Where no E-core has an L3, their own calibration holds for them all. */
	if (cpumask_subset(&pmu->e_cores, &pmu->low_power_cores))
		cpumask_clear(&pmu->low_power_cores);
	pmu->no_offcore = pmu->version && pmu->is_guest && !offcore_works();
}

static void __init detect_amd(struct pmemu_pmu *pmu)
{
	struct pmemu_cpuid perfmon = cpuid_here(0x80000022);

	if (!(cpuid_here(0x80000001).ecx & CPUID_80000001_ECX_PERFCTR_CORE))
		return;
	pmu->version = 1;
	pmu->nr_counters = AMD_NR_COUNTERS;
	pmu->counter_mask = mask_of_width(AMD_COUNTER_BITS);
	if (perfmon.eax & CPUID_80000022_EAX_PERFMON_V2) {
		pmu->version = 2;
		pmu->nr_counters = min(perfmon.ebx &
					       CPUID_80000022_EBX_NR_COUNTERS,
				       pmu->nr_counters);
	}
}

/* Hypervisors let these fault, or read as 0. */
static bool __init aperf_counts(void)
{
	u64 aperf = 0, mperf = 0;

	preempt_disable();
	if (!pmemu_regs_read(MSR_IA32_APERF, &aperf))
		pmemu_regs_read(MSR_IA32_MPERF, &mperf);
	preempt_enable();
	return aperf && mperf;
}

static enum pmemu_vendor __init vendor(void)
{
	switch (boot_cpu_data.x86_vendor) {
	case X86_VENDOR_INTEL:
		return PMEMU_VENDOR_INTEL;
	case X86_VENDOR_AMD:
		return PMEMU_VENDOR_AMD;
	default:
		return PMEMU_VENDOR_OTHER;
	}
}

/* With this microcode, any RTM transaction corrupts counter 3. */
static bool __init has_tsx_erratum(void)
{
	u32 edx = cpuid_here(7).edx;

	return !pmemu_pmu_is_amd() && edx & CPUID_7_EDX_TSX_FORCE_ABORT &&
	       !(edx & CPUID_7_EDX_RTM_ALWAYS_ABORT);
}

void __init pmemu_pmu_detect(void)
{
	struct pmemu_pmu *pmu = &pmemu_pmu;

	pmu->id = (struct pmemu_cpu_id){
		.vendor = vendor(),
		.family = boot_cpu_data.x86,
		.model = boot_cpu_data.x86_model,
		.stepping = boot_cpu_data.x86_stepping,
	};
	pmu->layout = pmemu_pmu_is_amd() ? &amd_layout : &intel_layout;
	pmu->nr_core_types = 1;
	pmu->is_guest = cpuid_here(1).ecx & CPUID_1_ECX_HYPERVISOR;
	if (pmu->id.vendor == PMEMU_VENDOR_INTEL)
		detect_intel(pmu);
	else if (pmemu_pmu_is_amd())
		detect_amd(pmu);

	if (pmu->id.vendor == PMEMU_VENDOR_OTHER)
		pmu->count_obstacle = PMEMU_REASON_VENDOR;
	else if (!pmu->version || !pmu->nr_counters || !pmu->counter_mask)
		pmu->count_obstacle = PMEMU_REASON_NO_PMU;
	else
		pmu->has_aperf = aperf_counts();

	pmu->usable = BIT(pmu->nr_counters) - 1;
	if (has_tsx_erratum())
		pmu->usable &= ~BIT(3);

	pmemu_pmu_set_table(pmemu_cpu_find(&pmu->id));
}

static enum pmemu_reason table_obstacle(const struct pmemu_cpu *cpu)
{
	if (!cpu || !cpu->core[PMEMU_CORE_MAIN])
		return PMEMU_REASON_UNKNOWN_CPU;
	if (pmemu_pmu.nr_core_types > 1 && !cpu->core[PMEMU_CORE_EFFICIENT])
		return PMEMU_REASON_UNKNOWN_E_CORES;
	return cpu->obstacle;
}

static bool counts_ref_cycles(const struct pmemu_core *core)
{
	return pmemu_pmu.nr_fixed > 2 || (core && core->has_tsc_event);
}

/* AMD's model counts misses, and so needs the clock's rate only roughly. */
static enum pmemu_reason clock_obstacle(const struct pmemu_cpu *cpu)
{
	if (!tsc_khz)
		return PMEMU_REASON_NO_TSC_RATE;
	if (pmemu_pmu.has_aperf || pmemu_pmu_is_amd() ||
	    counts_ref_cycles(cpu->core[PMEMU_CORE_MAIN]))
		return PMEMU_REASON_NONE;
	return PMEMU_REASON_NO_CLOCK;
}

void pmemu_pmu_set_table(const struct pmemu_cpu *cpu)
{
	struct pmemu_pmu *pmu = &pmemu_pmu;

	pmu->cpu = cpu;
	pmu->obstacle = pmu->count_obstacle ?: table_obstacle(cpu);
	if (!pmu->obstacle)
		pmu->obstacle = clock_obstacle(cpu);
}

struct pmemu_core_pmu pmemu_pmu_of_core(const struct pmemu_cpu *cpu,
					enum pmemu_core_type type)
{
	const struct pmemu_core *core = cpu ? cpu->core[type] : NULL;

	return (struct pmemu_core_pmu){
		.vendor = pmemu_pmu.id.vendor,
		.core = core,
		.general = pmemu_pmu.usable,
		.nr_fixed = pmemu_pmu.nr_fixed,
		/*
		 * Cores with the erratum have eight counters if the firmware has
		 * turned SMT off. Otherwise a sibling can come online at any time.
		 */
		.smt = pmemu_pmu.nr_counters < PMEMU_MAX_COUNTERS,
		.no_offcore = pmemu_pmu.no_offcore,
		.clock = counts_ref_cycles(core) ? PMEMU_CLOCK_BOTH :
						   PMEMU_CLOCK_CYCLES,
	};
}

u32 pmemu_pmu_signals(void)
{
	enum pmemu_core_type type;
	u32 signals = U32_MAX;

	for (type = 0; type < pmemu_pmu.nr_core_types; type++) {
		struct pmemu_core_pmu pmu = pmemu_pmu_of_core(pmemu_pmu.cpu,
							      type);

		signals &= pmemu_core_pmu_signals(&pmu);
	}
	return signals;
}
