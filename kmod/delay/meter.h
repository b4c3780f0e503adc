/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU's counts go to the thread that runs there. Each call acts on the calling CPU. */
#ifndef PMEMU_DELAY_METER_H
#define PMEMU_DELAY_METER_H

#include "kmod/delay/thread.h"
#include "kmod/pmu/sampler.h"

extern const struct pmemu_meter_ops pmemu_meter_ops;

/* With interrupts off. */
void pmemu_meter_switch_to(const struct task_struct *next);

/* Looks the current task up afresh, after it has joined or left a target. */
void pmemu_meter_resync(void);

/*
 * The same on every CPU; may sleep. Afterwards, no CPU counts for a thread that had
 * left, and each counts for a thread that had joined.
 */
void pmemu_meter_resync_all(void);

/* Adds the counts so far to the open epoch. The CPU counts, and interrupts are off. */
void pmemu_meter_collect(u64 now_ns);

/* Spares @thread, which has just closed an epoch, a timer that is only its bound. */
void pmemu_meter_put_off_timer(const struct pmemu_thread *thread, u64 now_ns);

/* The sampler's handler. */
void pmemu_meter_sample(const struct pmemu_sample *sample);

/* Closes the current task's epoch, if it has one. Interrupts are on. */
void pmemu_meter_close_epoch(void);

/* At a system call or an exit. Preemption off, interrupts on. */
void pmemu_meter_syscall(bool is_exit);

#endif
