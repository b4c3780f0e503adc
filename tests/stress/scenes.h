/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Short uses of pmemu, for faults to fall into. Each dies unless it meets a refusal
 * with a reason, is marked degraded, or gets the right result.
 */
#ifndef STRESS_SCENES_H
#define STRESS_SCENES_H

#include "tests/stress/rig.h"

/* The caller must be in it. */
#define SCENE_CGROUP "/faults"
#define LATENCY_NS 300

enum outcome {
	RIGHT,
	DEGRADED,
	REFUSED,
	NR_OUTCOMES
};

/* A child of this process misses on every CPU. */
void work(void);
/* Takes the final report of a target of LATENCY_NS that has done that once. */
enum outcome judge(const struct pmemu_target_info *report);

enum outcome scene_process(void);
enum outcome scene_cgroup(void);
enum outcome scene_takeover(void);
enum outcome scene_change(void);
/* On the perf back end only. */
enum outcome scene_samples(void);
enum outcome scene_session(void);
enum outcome scene_reload(void);

#endif
