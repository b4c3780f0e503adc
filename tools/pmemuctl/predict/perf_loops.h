/* SPDX-License-Identifier: GPL-2.0 */
/* Loops of known behaviour, counted through perf on the caller's CPU. */
#ifndef PMEMUCTL_PREDICT_PERF_LOOPS_H
#define PMEMUCTL_PREDICT_PERF_LOOPS_H

#include "tools/lib/calibration/chase.h"
#include "tools/lib/trial/loop.h"
#include "tools/pmemuctl/predict/perf_group.h"

/* The caller is on a core of this type. */
struct perf_trial {
	struct pmemu_perf_request request;
	enum pmemu_core_type type;
	struct pmemu_loops *loops;
	/* To measure with. If it is NULL, the loops' short chase will do. */
	struct pmemu_chase *chase;
};

/* What a step of the chase takes. */
struct chase_step {
	double latency_ps;
	double stall_ps;
	double cycle_ps;
	double signal[PMEMU_NR_SIGNALS];
	/* How far the median round is above the figures. */
	double noise;
	/* Of a stream through the same memory; 0 for the short chase. */
	u32 stream_depth_pct;
};

/* Whether the request's events get counters all at once, and its clocks run. */
int trial_fit(const struct perf_trial *trial, struct pmemu_error *err);

/* Whether the signal, alone on the counters, counts what it should. */
int trial_signal(const struct perf_trial *trial, enum pmemu_signal signal,
		 struct pmemu_error *err);

int trial_measure(const struct perf_trial *trial, enum pmemu_model_id model,
		  struct chase_step *step, struct pmemu_error *err);

#endif
