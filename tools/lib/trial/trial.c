// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/trial/trial.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "tools/lib/sys/worker.h"

void pmemu_trial_apply(const struct pmemu_trial *trial,
		       struct pmemu_tuning *tuning)
{
	if (!trial->held)
		return;
	tuning->broken_signals = trial->broken_signals;
	if (trial->signals & PMEMU_SIGNAL(READ_LINES))
		tuning->prefetch_gain_pct = trial->prefetch_gain_pct;
	tuning->routes = trial->routes.items;
	tuning->nr_routes = trial->routes.count;
}

/* NULL for a CPU that the config file describes. */
static const char *event_name(const struct pmemu_machine *machine,
			      enum pmemu_core_type type,
			      enum pmemu_signal signal)
{
	const struct pmemu_cpu *cpu = pmemu_cpu_by_name(machine->cpu_name);
	const struct pmemu_event *event =
		cpu ? pmemu_cpu_event(cpu, type, signal) : NULL;

	return event ? event->name : NULL;
}

void pmemu_trial_describe(const struct pmemu_host *host,
			  const struct pmemu_trial *trial,
			  enum pmemu_signal signal, char *text, size_t size)
{
	const struct pmemu_finding *finding = &trial->findings[signal];

	pmemu_finding_describe(finding, signal,
			       event_name(&host->machine, finding->core_type,
					  signal),
			       text, size);
}

void pmemu_trial_list_flaws(const struct pmemu_host *host,
			    const struct pmemu_trial *trial,
			    const char *separator, struct pmemu_error *list)
{
	char text[PMEMU_REASON_SIZE];

	for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++) {
		if (!trial->findings[signal].flaw)
			continue;
		pmemu_trial_describe(host, trial, signal, text, sizeof(text));
		pmemu_error_append(list, "%s%s",
				   *list->message ? separator : "", text);
	}
}

/* The module has refused to do without the broken signals. */
static int refuse(const struct pmemu_host *host,
		  const struct pmemu_trial *trial, struct pmemu_error *err)
{
	const struct pmemu_error refusal = *err;
	struct pmemu_error flaws = {};

	pmemu_trial_list_flaws(host, trial, "; ", &flaws);
	/* While misses count there is a model, and the module knows the way to it. */
	return pmemu_fail(err, ENODEV,
			  "the counters do not count what they should: %s%s%s",
			  flaws.message, *flaws.message ? "; " : "",
			  trial->broken_signals & PMEMU_SIGNAL(L3_MISSES) ?
				  PMEMU_PASS_PMU_THROUGH :
				  refusal.message);
}

/* Signals wait until the trial is over, which is soon. */
int pmemu_trial_run(const struct pmemu_host *host,
		    const struct pmemu_target_info *request, u32 cpu_node,
		    struct pmemu_trial *trial, struct pmemu_error *err)
{
	const struct pmemu_trial_order order = { &host->machine, request };
	struct pmemu_worker worker = {
		.work = pmemu_trial_conduct,
		.input = &order,
		.result = trial,
		.size = sizeof(*trial),
	};
	sigset_t all, before;
	int status;

	*trial = (struct pmemu_trial){ .cpu_node = cpu_node };
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	status = pmemu_worker_run(&worker, err);
	if (worker.killed)
		pmemu_host_stop_leftover(host, worker.pid);
	sigprocmask(SIG_SETMASK, &before, NULL);

	if (worker.killed)
		return pmemu_fail(
			err, ECHILD,
			"the process that tries the counters was killed; try again");
	if (status && trial->held && trial->broken_signals &&
	    err->code == EOPNOTSUPP)
		return refuse(host, trial, err);
	return status;
}
