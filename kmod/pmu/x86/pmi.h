/* SPDX-License-Identifier: GPL-2.0 */
/* One interrupt on the overflow of a general counter that perf does not own. */
#ifndef PMEMU_PMI_H
#define PMEMU_PMI_H

#include <linux/ptrace.h>

/* At load and unload. @on_overflow runs in the NMI. */
int pmemu_pmi_init(void (*on_overflow)(struct pt_regs *regs));
void pmemu_pmi_exit(void);

/* The rest act on the calling CPU, with interrupts off. */

/*
 * Has @counter, and no other, interrupt after @count more, unless it is armed already.
 * Returns whether it is now: not if its select register no longer holds @select. Adds
 * to *@shift what it has added to the counter.
 */
bool pmemu_pmi_arm(unsigned int counter, u64 select, u32 count, u64 *shift);

void pmemu_pmi_disarm(void);

#endif
