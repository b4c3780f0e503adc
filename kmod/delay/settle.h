/* SPDX-License-Identifier: GPL-2.0 */
/* The module's end of include/uapi/pmemu_settle.h. */
#ifndef PMEMU_SETTLE_H
#define PMEMU_SETTLE_H

#include <linux/ptrace.h>

#include "uapi/pmemu_settle.h"

/* Has current pay, and answers in @regs. Preemption off, interrupts on. */
void pmemu_settle_request(struct pt_regs *regs);

#endif
