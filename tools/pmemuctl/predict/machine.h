/* SPDX-License-Identifier: GPL-2.0 */
/* What perf can count on this machine, and how slow its memory is. */
#ifndef PMEMUCTL_PREDICT_MACHINE_H
#define PMEMUCTL_PREDICT_MACHINE_H

#include "tools/pmemuctl/predict/perf_loops.h"
#include "tools/pmemuctl/predict/predict.h"

#define NO_SIGNAL PMEMU_NR_SIGNALS

/* The part of the misses that other nodes served; and all, or NO_SIGNAL. */
struct far_signals {
	enum pmemu_signal part, whole;
};

struct survey {
	struct pmemu_perf_request request;
	/* Its latency is 0 for a type of core that this process cannot use. */
	struct chase_step step[PMEMU_NR_CORE_TYPES];
	/* NULL unless the request has them, and they tell some node apart. */
	const struct far_signals *far;
	/* The least and the most that those nodes add to a miss. */
	double nearest_ps, farthest_ps;
	/* One that the command may use, and which they do not tell; or -1. */
	int unseen_node;
};

/*
 * Takes the request's CPU and modes, and the prediction's model. Sets the rest, and
 * the prediction's signals, with a note on each counter that is broken.
 */
int survey_machine(struct survey *survey, struct prediction *p,
		   struct pmemu_error *err);

#endif
