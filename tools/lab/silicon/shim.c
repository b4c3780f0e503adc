// SPDX-License-Identifier: GPL-2.0
/* Takes the place of kmod/pmu/x86/regs.c in the lab's pmemu.ko. */
#include "kmod/pmu/x86/regs.h"
#include "tools/lab/silicon/pins.h"

void pmemu_regs_cpuid(u32 leaf, u32 subleaf, struct pmemu_cpuid *out)
{
	pmemu_lab_cpuid(leaf, subleaf, &out->eax, &out->ebx, &out->ecx,
			&out->edx);
}

int pmemu_regs_read(u32 msr, u64 *value)
{
	return pmemu_lab_rdmsr(msr, value);
}

int pmemu_regs_write(u32 msr, u64 value)
{
	return pmemu_lab_wrmsr(msr, value);
}

u64 pmemu_regs_read_counter(u32 index)
{
	return pmemu_lab_rdpmc(index);
}
