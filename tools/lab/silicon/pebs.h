/* SPDX-License-Identifier: GPL-2.0 */
/* Intel's precise events. All but the first are called as perf calls a driver. */
#ifndef LAB_SILICON_PEBS_H
#define LAB_SILICON_PEBS_H

#include <linux/perf_event.h>

#include "tools/lab/silicon/pmu.h"

/* Whether a new precise event that counts @signal on a @core can be opened. */
int lab_pebs_check(const struct perf_event *event, const struct lab_core *core,
		   u64 signal);

/* Once its counter runs, and before that stops. */
void lab_pebs_start(struct perf_event *event);
void lab_pebs_stop(struct perf_event *event);

/* perf brackets its own changes with these. After a start outside them, no record comes. */
void lab_pebs_pmu_disable(struct pmu *pmu);
void lab_pebs_pmu_enable(struct pmu *pmu);

/* In the NMI. Returns whether the event had a record. */
bool lab_pebs_drain(struct perf_event *event, const struct pt_regs *regs);

#endif
