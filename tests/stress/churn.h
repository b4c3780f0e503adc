/* SPDX-License-Identifier: GPL-2.0 */
/* A victim whose threads miss in memory that they keep changing under each other. */
#ifndef STRESS_CHURN_H
#define STRESS_CHURN_H

#include "tests/stress/rig.h"

/* It maps files in these folders of its own, and renames them from one to another. */
#define CHURN_SLOW "slow"
#define CHURN_FAR "far"
#define CHURN_FAST "slower-in-name"

#define CHURN_CHANGES_MAX 32
#define CHURN_ANY_CPU (-1)

/**
 * struct churn - what it shares with its starter, also after an exec
 * @pid: its process
 * @home: the folder that holds the three above
 * @seed: of its choices
 * @cpu: where its threads are to run
 * @steps: bursts of misses that its threads have begun
 * @made: how often each kind of change has succeeded
 */
struct churn {
	pid_t pid;
	char home[64];
	unsigned int seed;
	_Atomic int cpu;
	_Atomic unsigned int steps;
	_Atomic unsigned int made[CHURN_CHANGES_MAX];
};

/* One to a process. It needs nodes 0 and 1. */
struct churn *start_churn(const char *name);
/* Whether every kind of change has succeeded since the last restart of the count. */
bool churn_has_made_all(void);
void churn_restart_count(void);
void remove_churn_files(void);
/* What `storm churn FD` runs. */
_Noreturn void resume_churn(int fd);

#endif
