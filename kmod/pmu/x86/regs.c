// SPDX-License-Identifier: GPL-2.0
#include <linux/errno.h>
#include <asm/asm.h>
#include <asm/msr.h>
#include <asm/processor.h>

#include "kmod/pmu/x86/regs.h"

void pmemu_regs_cpuid(u32 leaf, u32 subleaf, struct pmemu_cpuid *out)
{
	*out = (struct pmemu_cpuid){};
	/* Past the last leaf, Intel CPUs answer with the last leaf's data. */
	if (leaf <= cpuid_eax(leaf & 0x80000000))
		cpuid_count(leaf, subleaf, &out->eax, &out->ebx, &out->ecx,
			    &out->edx);
}

int pmemu_regs_read(u32 msr, u64 *value)
{
	return rdmsrq_safe(msr, value) ? -EIO : 0;
}

int pmemu_regs_write(u32 msr, u64 value)
{
	return wrmsrq_safe(msr, value) ? -EIO : 0;
}

u64 pmemu_regs_read_counter(u32 index)
{
	u32 low = 0, high = 0;

	/* A hypervisor may fault any RDPMC, and native_read_pmc() would oops. */
	asm volatile("1: rdpmc\n2:\n" _ASM_EXTABLE(1b, 2b)
		     : "+a"(low), "+d"(high)
		     : "c"(index));
	return (u64)high << 32 | low;
}
