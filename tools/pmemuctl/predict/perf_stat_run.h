/* SPDX-License-Identifier: GPL-2.0 */
/* From a `perf stat` file to what a model reads. */
#ifndef PMEMUCTL_PREDICT_PERF_STAT_RUN_H
#define PMEMUCTL_PREDICT_PERF_STAT_RUN_H

#include "arch/model.h"
#include "arch/x86/cpu.h"
#include "tools/pmemuctl/predict/perf_stat.h"

/* Where L3 hits were not recorded, they are this less the L3 misses. */
#define PMEMU_L2_MISS_READS_EVENT "OFFCORE_REQUESTS.DEMAND_DATA_RD"

struct pmemu_perf_run {
	/*
	 * Scaled to a run of one second. The file must tell the time only
	 * for a model that goes by misses, or to have its lines used.
	 */
	struct pmemu_counts counts;
	/* Of the model's events. */
	enum pmemu_perf_mode mode;
	bool l3_hits_estimated;
	/* CYCLE_ACTIVITY's stalls stood in for MEMORY_ACTIVITY's. */
	bool older_stalls;
	/* An event without which a signal is too low, or NULL. */
	const char *lacks;
};

/*
 * The unified model takes what is there. An error names each event that is wanting, and
 * how to record them all.
 */
int pmemu_perf_run_get(const struct pmemu_perf_stat *stat,
		       const struct pmemu_cpu *cpu, enum pmemu_core_type type,
		       enum pmemu_model_id model, struct pmemu_perf_run *run,
		       struct pmemu_error *err);

#endif
