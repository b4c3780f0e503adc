/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU's signals, counted for one task through perf_event_open(2). */
#ifndef PMEMUCTL_PREDICT_PERF_GROUP_H
#define PMEMUCTL_PREDICT_PERF_GROUP_H

#include <sys/types.h>

#include "arch/model.h"
#include "arch/x86/plan.h"
#include "tools/lib/base/error.h"

struct pmemu_perf_request {
	const struct pmemu_cpu *cpu;
	/* A mask of BIT(enum pmemu_signal). Core cycles are always counted. */
	u32 signals;
	bool ref_cycles;
	/* What is counted in kernel mode too. */
	bool kernel_cycles;
	bool kernel_signals;
};

/* Its events are pinned, and on the counters together or not at all. */
struct pmemu_perf_group {
	struct pmemu_plan plan;
	u32 signals;
	int fd[PMEMU_MAX_PLANNED];
};

struct pmemu_perf_totals {
	/* busy_ps is the CPU time that was counted, in either mode. */
	struct pmemu_counts counts;
	u64 ref_cycles;
};

/*
 * Fails where there is no PMU or the caller may not use it. Otherwise it says
 * whether kernel mode may be counted.
 */
int pmemu_perf_check_access(bool *kernel, struct pmemu_error *err);

/* Linux has one for each type of core, if it knows that the CPU is hybrid. */
bool pmemu_perf_has_pmu(enum pmemu_core_type type);

/*
 * pid 0 counts the calling thread from now on. Any other is counted from its
 * next exec, with the threads and processes that it makes.
 */
int pmemu_perf_group_open(struct pmemu_perf_group *group,
			  const struct pmemu_perf_request *request,
			  enum pmemu_core_type type, pid_t pid,
			  struct pmemu_error *err);
void pmemu_perf_group_close(struct pmemu_perf_group *group);

/* EBUSY if the group found no counters, or has lost them. */
int pmemu_perf_group_read(const struct pmemu_perf_group *group,
			  struct pmemu_perf_totals *totals,
			  struct pmemu_error *err);

#endif
