/* SPDX-License-Identifier: GPL-2.0 */
/* One run of a command in the lab: on fast memory, on slow memory or under pmemu. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "tools/lab/labctl/setup.h"
#include "tools/lib/host/host.h"

#define MAX_FIGURES 3
#define MAX_NEIGHBOURS 2

/* A process that runs already, and is a target too in emulated runs. */
struct neighbour {
	u32 pid;
	/* In place of the device's, unless it is 0. */
	u32 latency_ns;
};

struct trial {
	char **command;
	struct setup setup;
	/* The command itself is no target. */
	bool is_bystander;
	/* In emulated runs alone, so that the truth is the plain program's. Or NULL. */
	const char *preload;
	/* Likewise: it runs in place of the command's program. */
	const char *rebuilt;
	/* "whole" is fork to exit; the others are lines "NAME_ns N" of its output. */
	const char *figures[MAX_FIGURES];
	int nr_figures;
	struct neighbour neighbours[MAX_NEIGHBOURS];
	int nr_neighbours;
	struct pmemu_host host;
	struct pmemu_tuning tuning;
};

struct outcome {
	double ns[MAX_FIGURES];
	/* Delay paid and credited, over the lab's misses times the extra latency. */
	double paid_ratio;
};

/* Connects to the module and finds the calibration. */
void trial_open(struct trial *trial, char **command);

/* These exit if the command fails or a target is degraded. */
struct outcome run_native(const struct trial *trial);
struct outcome run_truth(const struct trial *trial);
struct outcome run_emulated(const struct trial *trial);

#endif
