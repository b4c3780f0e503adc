/* SPDX-License-Identifier: GPL-2.0 */
/* Real programs, each recorded on local DRAM and on slower remote memory. */
#ifndef BENCH_MODEL_DATA_H
#define BENCH_MODEL_DATA_H

#include "tools/pmemuctl/predict/perf_stat_run.h"

#define DRAM_LATENCY_NS 90

enum slow_memory {
	AT_140_NS,
	AT_190_NS,
	NR_SLOW_MEMORIES
};

extern const u32 slow_latency_ns[NR_SLOW_MEMORIES];

/* Ways to say which workloads are too alike to test each other's fit. */
enum grouping {
	/* A SPEC program's two runs, a GAPBS kernel's inputs, a PBBS benchmark's variants. */
	BY_FAMILY,
	BY_SUITE,
	NR_GROUPINGS
};

struct workload {
	char name[64];
	char group[NR_GROUPINGS][64];
	/* On local DRAM: by model, and for the unified one with only a Zen's kinds of signal. */
	struct pmemu_counts counts[PMEMU_NR_MODELS], like_zen3, like_zen4;
	/* The time on slower memory over that on local DRAM. */
	double slowdown[NR_SLOW_MEMORIES];
};

struct dataset {
	const struct pmemu_cpu *cpu;
	struct workload *workloads;
	size_t count;
};

/* Exits if a file is bad. The caller frees the workloads. */
struct dataset dataset_load(const char *directory);

#endif
