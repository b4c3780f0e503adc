/* SPDX-License-Identifier: GPL-2.0 */
/* Real programs, each recorded on local DRAM and on slower remote memory. */
#ifndef BENCH_MODEL_DATA_H
#define BENCH_MODEL_DATA_H

#include "tools/pmemuctl/predict/perf_stat_run.h"

#define DRAM_LATENCY_NS 90
#define REMOTE_LATENCY_NS 190

/* Ways to say which workloads are too alike to test each other's fit. */
enum grouping {
	/* A SPEC program's rate and speed runs. */
	BY_PROGRAM,
	/* Also a GAPBS kernel's inputs, and a PBBS benchmark's variants. */
	BY_FAMILY,
	BY_SUITE,
	NR_GROUPINGS
};

struct workload {
	char name[64];
	char group[NR_GROUPINGS][64];
	/* On local DRAM, by model. */
	struct pmemu_perf_run run[PMEMU_MODEL_QUARTZ + 1];
	/* CPU time on remote memory over that on local DRAM. */
	double slowdown;
};

struct dataset {
	const struct pmemu_cpu *cpu;
	struct workload *workloads;
	size_t count;
};

/* Exits if a file is bad. The caller frees the workloads. */
struct dataset dataset_load(const char *directory);

#endif
