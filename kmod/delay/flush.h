/* SPDX-License-Identifier: GPL-2.0 */
/* The module's end of include/uapi/pmemu_flush.h. Each call is about current. */
#ifndef PMEMU_FLUSH_H
#define PMEMU_FLUSH_H

#include <linux/ptrace.h>

#include "uapi/pmemu_flush.h"

/* Books the counts in @regs, and answers there. */
void pmemu_flush_report(struct pt_regs *regs);

/* Books what it has not reported, as it is about to exit or exec. */
void pmemu_flush_collect(void);

/* Its tally has gone with its address space. */
void pmemu_flush_forget(void);

#endif
