/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU's counts go to the thread that runs there. Each call acts on the calling CPU. */
#ifndef PMEMU_METER_H
#define PMEMU_METER_H

#include "kmod/pmu/backend.h"

/* From the CPU's hotplug thread. Stopping is safe after a failed start too. */
int pmemu_meter_start(const struct pmemu_backend *backend,
		      const struct pmemu_plan *plan);
void pmemu_meter_stop(void);

/* From a thread bound to the CPU. After a failure, it is at fault until a success. */
int pmemu_meter_replan(const struct pmemu_plan *plan);

/* These need interrupts off. */
void pmemu_meter_switch_to(const struct task_struct *next);
/*
 * For each raw event in the mask @handles, adds the count since its last reading
 * on this CPU to sum[handle]. A counter can wrap around in ten minutes, and a
 * first reading may hold what the handle's last owner left.
 */
void pmemu_meter_read_events(u32 handles, u64 sum[PMEMU_MAX_RAW_EVENTS]);
/* BIT(enum pmemu_fault) for what is wrong with the targets' counters now. */
unsigned long pmemu_meter_faults(void);
/* If nothing is, whether the raw events' are sound too. */
bool pmemu_meter_events_intact(void);

/* Looks the current task up afresh, after it has joined or left a target. */
void pmemu_meter_resync(void);

/* Closes the current task's epoch, if it has one. Interrupts are on. */
void pmemu_meter_close_epoch(void);

/* Whether pmemu_meter_faults() on that CPU could concern a target. From any CPU. */
bool pmemu_meter_needs_check(int cpu);

/* At a system call or an exit. Preemption off, interrupts on. */
void pmemu_meter_syscall(bool is_exit);

#endif
