// SPDX-License-Identifier: GPL-2.0
/* The CPUs that the lab can be, and what CPUID says about their PMUs. */
#include <linux/bitfield.h>
#include <linux/export.h>
#include <linux/kernel.h>
#include <linux/smp.h>
#include <linux/string.h>
#include <linux/version.h>
#include <asm/processor.h>
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 16, 0)
#include <asm/cpuid/api.h>
#endif

#include "tools/lab/silicon/cpus.h"
#include "tools/lab/silicon/pins.h"

#define CPUID_EXTENDED 0x80000000
#define CPUID_FEATURES 0x1
#define CPUID_CACHES 0x4
#define CPUID_POWER 0x6
#define CPUID_MORE_FEATURES 0x7
#define CPUID_PMU 0xa
#define CPUID_CORE_TYPE 0x1a
#define CPUID_AMD_FEATURES 0x80000001
#define CPUID_AMD_PMU 0x80000022

#define FEATURE_PDCM BIT(15)
#define FEATURE_HYPERVISOR BIT(31)
#define FEATURE_APERF BIT(0)
#define FEATURE_TSX_FORCE_ABORT BIT(13)
#define FEATURE_HYBRID BIT(15)
#define FEATURE_AMD_CORE_COUNTERS BIT(23)
#define FEATURE_AMD_PERFMON_V2 BIT(0)
#define ANY_THREAD_DEPRECATED BIT(15)
#define CACHE_LEVEL GENMASK(7, 5)

#define GUEST_VERSION 2

#define NR_ARCH_EVENTS 7
/* Branches and their misses. */
#define MISSING_ARCH_EVENTS 0x60

/* The core type, and Alder Lake's native model. */
#define BIG_CORE 0x40000001
#define SMALL_CORE 0x20000001

static const struct lab_cpu cpus[] = {
	{ "bnl", 3, &lab_bonnell },
	{ "ivb", 3, &lab_ivy_town },
	{ "hsx", 3, &lab_haswell, &lab_hsx_uncore },
	{ "skx", 4, &lab_skylake, &lab_skx_uncore, .pebs = true },
	{ "clx", 4, &lab_skylake, &lab_skx_uncore, .pebs = true },
	{ "icx", 5, &lab_ice_lake, &lab_icx_uncore, .pebs = true },
	{ "spr", 5, &lab_golden_cove, &lab_spr_uncore, .pebs = true },
	{ "gnr", 5, &lab_redwood_cove, &lab_gnr_uncore, .pebs = true },
	{ "adl", 5, &lab_golden_cove_client, NULL, &lab_gracemont,
	  .pebs = true },
	{ "zen3", 0, &lab_zen3, .ibs = true },
	{ "zen4", 0, &lab_zen4, .amd_v2 = true, .ibs = true },
	/* Zen 5 renames some of these events, and encodes them as before. */
	{ "zen5", 0, &lab_zen4, .amd_v2 = true, .ibs = true },
	{ "unknown", 4, &lab_skylake },
	{ "v6", 6, &lab_golden_cove },
};

const struct lab_cpu *lab_model;

/* What a hypervisor passes on. */
static const struct lab_cpu *virtualize(const struct lab_cpu *host)
{
	static struct lab_core core;
	static struct lab_cpu guest;

	core = *host->core;
	core.nr_fixed = min_t(u8, core.nr_fixed, 1);
	guest = (struct lab_cpu){
		.name = host->name,
		.version = min_t(u8, host->version, GUEST_VERSION),
		.core = &core,
	};
	return &guest;
}

bool lab_cpu_choose(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(cpus); i++)
		if (!strcmp(cpus[i].name, name))
			lab_model = &cpus[i];
	if (lab_model && lab_has(LAB_GUEST))
		lab_model = virtualize(lab_model);
	return lab_model;
}

const struct lab_core *lab_core_of(unsigned int cpu)
{
	return lab_model->small_core && cpu % 2 ? lab_model->small_core :
						  lab_model->core;
}

/* Every core of a hybrid part reports what they all have. */
static void describe_pmu(u32 *eax, u32 *ebx, u32 *ecx, u32 *edx)
{
	const struct lab_core *core = lab_model->small_core ?: lab_model->core;

	*eax = NR_ARCH_EVENTS << 24 | core->width << 16 |
	       core->nr_general << 8 | lab_model->version;
	*ebx = MISSING_ARCH_EVENTS;
	*edx = core->width << 5 | core->nr_fixed;
	if (lab_model->version >= 5) {
		*ecx = BIT(core->nr_fixed) - 1;
		*edx |= ANY_THREAD_DEPRECATED;
	}
}

static void describe_intel(u32 leaf, u32 subleaf, u32 *eax, u32 *ebx, u32 *ecx,
			   u32 *edx)
{
	bool hybrid = lab_model->small_core;

	switch (leaf) {
	case 0:
		if (hybrid)
			*eax = CPUID_CORE_TYPE;
		break;
	case CPUID_FEATURES:
		*ecx |= FEATURE_PDCM;
		break;
	case CPUID_CACHES:
		if (lab_has(LAB_LOW_POWER_CORE) &&
		    smp_processor_id() == nr_cpu_ids - 1 &&
		    FIELD_GET(CACHE_LEVEL, *eax) == 3)
			*eax = *ebx = *ecx = *edx = 0;
		break;
	case CPUID_MORE_FEATURES:
		if (!subleaf && hybrid)
			*edx |= FEATURE_HYBRID;
		if (!subleaf && lab_has(LAB_TSX_ABORT))
			*edx |= FEATURE_TSX_FORCE_ABORT;
		break;
	case CPUID_PMU:
		describe_pmu(eax, ebx, ecx, edx);
		break;
	case CPUID_CORE_TYPE:
		if (hybrid)
			*eax = lab_core_of(smp_processor_id()) ==
					       lab_model->core ?
				       BIG_CORE :
				       SMALL_CORE;
	}
}

static void describe_amd(u32 leaf, u32 *eax, u32 *ebx, u32 *ecx)
{
	if (leaf == CPUID_AMD_FEATURES) {
		*ecx |= FEATURE_AMD_CORE_COUNTERS;
	} else if (lab_model->amd_v2 && leaf == CPUID_EXTENDED) {
		*eax = CPUID_AMD_PMU;
	} else if (lab_model->amd_v2 && leaf == CPUID_AMD_PMU) {
		*eax = FEATURE_AMD_PERFMON_V2;
		*ebx = lab_model->core->nr_general;
	}
}

void pmemu_lab_cpuid(u32 leaf, u32 subleaf, u32 *eax, u32 *ebx, u32 *ecx,
		     u32 *edx)
{
	*eax = *ebx = *ecx = *edx = 0;
	if (leaf <= cpuid_eax(leaf & CPUID_EXTENDED))
		cpuid_count(leaf, subleaf, eax, ebx, ecx, edx);

	/* QEMU always says that it is a hypervisor. */
	if (!lab_has(LAB_GUEST) && leaf == CPUID_FEATURES)
		*ecx &= ~FEATURE_HYPERVISOR;
	if (!lab_has(LAB_GUEST) && leaf == CPUID_POWER)
		*ecx |= FEATURE_APERF;

	if (lab_is_amd())
		describe_amd(leaf, eax, ebx, ecx);
	else
		describe_intel(leaf, subleaf, eax, ebx, ecx, edx);
}
EXPORT_SYMBOL_GPL(pmemu_lab_cpuid);
