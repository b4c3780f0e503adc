/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The only way to the PMU's registers. Every call acts on the calling CPU, so
 * the caller keeps preemption off; all of them work with interrupts off too.
 */
#ifndef PMEMU_REGS_H
#define PMEMU_REGS_H

#include <linux/printk.h>
#include <linux/ratelimit.h>
#include <linux/types.h>

struct pmemu_cpuid {
	u32 eax, ebx, ecx, edx;
};

void pmemu_regs_cpuid(u32 leaf, u32 subleaf, struct pmemu_cpuid *out);

/* Both return 0, or -EIO if the access faults. */
int pmemu_regs_read(u32 msr, u64 *value);
int pmemu_regs_write(u32 msr, u64 value);

/* Whether the bits of @mask in @msr can be read, and are those of @expected. */
static inline bool pmemu_regs_hold(u32 msr, u64 mask, u64 expected)
{
	u64 value;

	return !pmemu_regs_read(msr, &value) && !((value ^ expected) & mask);
}

/*
 * Puts back what was found. A counter that stayed switched on would make pmemu and
 * others take the PMU for busy, so a fault gets a second try, and then the log.
 */
static inline void pmemu_regs_restore(u32 msr, u64 found)
{
	int err = pmemu_regs_write(msr, found);

	if (err && pmemu_regs_write(msr, found))
		pr_warn_ratelimited("cannot restore MSR %#x to %#llx\n", msr,
				    found);
}

/* RDPMC. It gives 0 if it faults, so that the counter seems to stand still. */
u64 pmemu_regs_read_counter(u32 index);

#endif
