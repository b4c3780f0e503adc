/* SPDX-License-Identifier: GPL-2.0 */
/* Finds a CPU's events in a `perf stat` file, under any of their names. */
#ifndef PMEMUCTL_PREDICT_PERF_STAT_EVENT_H
#define PMEMUCTL_PREDICT_PERF_STAT_EVENT_H

#include "arch/x86/cpu.h"
#include "tools/pmemuctl/predict/perf_stat.h"

/* The counts of one type of core, in one mode. */
struct pmemu_perf_source {
	const struct pmemu_perf_stat *stat;
	const struct pmemu_cpu *cpu;
	enum pmemu_core_type type;
	enum pmemu_perf_mode mode;
};

struct pmemu_perf_found {
	const char *name;
	struct pmemu_perf_count count;
	/* It is CYCLE_ACTIVITY's count, in place of MEMORY_ACTIVITY's. */
	bool is_older;
	/* An event that should add to it, and was not counted; or NULL. */
	const char *lacks;
};

/* On a hybrid CPU. */
enum pmemu_perf_pmu pmemu_perf_pmu_of(enum pmemu_core_type type);

/* "A+B" is one event to pmemu. perf counts A and B, which add up. */
struct pmemu_perf_found pmemu_perf_find(const struct pmemu_perf_source *source,
					const char *name);

/* The CPU has the signal. */
struct pmemu_perf_found pmemu_perf_find_signal(
	const struct pmemu_perf_source *source, enum pmemu_signal signal);

/* Those of all modes, if they are there: a part of the stalls slows a whole run. */
struct pmemu_perf_found pmemu_perf_find_cycles(
	const struct pmemu_perf_source *source);

/* The share of the run's CPU time that each type of core had. */
int pmemu_perf_core_shares(const struct pmemu_perf_stat *stat,
			   const struct pmemu_cpu *cpu,
			   double share[PMEMU_NR_CORE_TYPES],
			   struct pmemu_error *err);

#endif
