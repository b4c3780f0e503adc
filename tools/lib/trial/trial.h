/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Before a target starts, a child process tries the counters that it would get
 * on loops whose traffic is known, and chases each node's memory.
 */
#ifndef PMEMU_TRIAL_H
#define PMEMU_TRIAL_H

#include "tools/lib/host/host.h"
#include "tools/lib/trial/judge.h"
#include "tools/lib/trial/survey.h"

struct pmemu_trial {
	/* The routes' offsets are from this node's home node. */
	u32 cpu_node;
	/* False if the child could not become a target. The rest is then 0. */
	bool held;
	enum pmemu_model_id model;
	/* Masks of BIT(enum pmemu_signal): those in use in the end, and not to be. */
	u32 signals, broken_signals;
	/* For each broken signal that the request did not know of. */
	struct pmemu_finding findings[PMEMU_NR_SIGNALS];
	/* 0 where the count of lines needs none. */
	u32 prefetch_gain_pct;
	/* Of the last signals tried. A type that was not tried has none. */
	struct pmemu_evidence evidence[PMEMU_NR_CORE_TYPES];
	/* None on one node, or for a slow node. */
	struct pmemu_routes routes;
};

/*
 * Tries request's device and model on each type of core that its process may
 * use: the caller, if its selector is empty. Its calibration is not read.
 *
 * It fails with the module's own error if that refuses the request, and with
 * ENODEV, naming the counters, if it cannot do without the broken ones. *trial
 * holds what was found even then.
 */
int pmemu_trial_run(const struct pmemu_host *host,
		    const struct pmemu_target_info *request, u32 cpu_node,
		    struct pmemu_trial *trial, struct pmemu_error *err);

struct pmemu_trial_order {
	const struct pmemu_machine *machine;
	const struct pmemu_target_info *request;
};

/* The child's part of that: a worker, from such an order to the trial. */
int pmemu_trial_conduct(const void *input, void *result,
			struct pmemu_error *err);

/* tuning then points into trial. */
void pmemu_trial_apply(const struct pmemu_trial *trial,
		       struct pmemu_tuning *tuning);

/* pmemu_finding_describe() for a broken signal, with the vendor's name for it. */
void pmemu_trial_describe(const struct pmemu_host *host,
			  const struct pmemu_trial *trial,
			  enum pmemu_signal signal, char *text, size_t size);

/* Appends that for each broken signal, with the separator between. */
void pmemu_trial_list_flaws(const struct pmemu_host *host,
			    const struct pmemu_trial *trial,
			    const char *separator, struct pmemu_error *list);

#endif
