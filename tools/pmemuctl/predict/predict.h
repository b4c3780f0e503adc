/* SPDX-License-Identifier: GPL-2.0 */
/* A prediction, from a recording or from a command that is counted here. */
#ifndef PMEMUCTL_PREDICT_H
#define PMEMUCTL_PREDICT_H

#include "tools/lib/report/findings.h"
#include "tools/pmemuctl/cli/options.h"
#include "tools/pmemuctl/predict/perf_stat_name.h"

/* DRAM's latency over the stall per miss, at most. It is near 1.5. */
#define MAX_LATENCY_PER_STALL 5

struct prediction {
	const struct pmemu_cpu *cpu;
	enum pmemu_model_id model;
	/* A mask of BIT(enum pmemu_signal): those of the model that were counted. */
	u32 signals;
	struct pmemu_device device;
	/* For the CPUs' own memory. */
	struct pmemu_calibration calibration[PMEMU_NR_CORE_TYPES];
	/* The share of the CPU time that each type of core had. */
	double core_share[PMEMU_NR_CORE_TYPES];
	bool stall_is_default;
	enum pmemu_perf_mode mode;
	bool l3_hits_estimated;
	/* What each term adds to a slowdown of 1. */
	double added[PMEMU_NR_TERMS];
	struct pmemu_remarks notes;

	/* Only a command has the rest. */
	char *const *command;
	double cpu_seconds;
	double elapsed_seconds;
	/* Of the lines that memory served; below 0 if that was not counted. */
	double far_share;
	/* Why the slowdown cannot be relied on, or empty. */
	struct pmemu_error degraded;
};

/* Adds what the counts owe, which took that share of the CPU time. */
void prediction_add(struct prediction *p, enum pmemu_core_type type,
		    struct pmemu_counts counts,
		    const struct pmemu_calibration *calibration, double share);
double prediction_slowdown(const struct prediction *p);

void prediction_note(struct prediction *p, const char *format, ...)
	PMEMU_PRINTF(2, 3);

int prediction_print(FILE *out, const struct prediction *p, bool json,
		     struct pmemu_error *err);

/* Both take a prediction with its CPU and device, and return an exit status or -1. */
int predict_from_file(const struct arguments *args, struct prediction *p,
		      struct pmemu_error *err);
int predict_from_command(const struct arguments *args, bool may_count_kernel,
			 struct prediction *p, struct pmemu_error *err);

#endif
