// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/trial/trial.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* In memory that the child shares with its parent. */
struct verdict {
	bool reached;
	int status;
	struct pmemu_error err;
	struct pmemu_trial trial;
};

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
	const struct pmemu_event *event = NULL;

	for (size_t i = 0; pmemu_cpus[i]; i++)
		if (!strcmp(pmemu_cpus[i]->name, machine->cpu_name))
			event = pmemu_cpu_event(pmemu_cpus[i], type, signal);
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

/* The module has refused to do without the broken signals. */
static int refuse(const struct pmemu_host *host,
		  const struct pmemu_trial *trial, struct pmemu_error *err)
{
	const struct pmemu_error refusal = *err;
	char text[PMEMU_REASON_SIZE];

	pmemu_fail(err, ENODEV, "the counters do not count what they should: ");
	for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++) {
		if (!trial->findings[signal].flaw)
			continue;
		pmemu_trial_describe(host, trial, signal, text, sizeof(text));
		pmemu_error_append(err, "%s; ", text);
	}
	/* While misses count there is a model, and the module knows the way to it. */
	if (!(trial->broken_signals & PMEMU_SIGNAL(L3_MISSES)))
		return pmemu_error_append(err, "%s", refusal.message);
	return pmemu_error_append(
		err,
		"in a virtual machine, pass the whole PMU through, or use bare metal");
}

/* The caller's program is to hear of its own children only. */
static void reap(pid_t child)
{
	const struct timespec no_wait = {};
	siginfo_t other = {};
	sigset_t sigchld;

	/* ECHILD, where SIGCHLD is ignored, also comes only once it has gone. */
	while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
		;
	waitid(P_ALL, 0, &other, WEXITED | WSTOPPED | WNOHANG | WNOWAIT);
	if (other.si_pid)
		return;
	sigemptyset(&sigchld);
	sigaddset(&sigchld, SIGCHLD);
	sigtimedwait(&sigchld, NULL, &no_wait);
}

static int await_verdict(const struct pmemu_host *host, pid_t child,
			 const struct verdict *verdict, struct pmemu_error *err)
{
	const struct pmemu_selector selector = { .pid = child };
	struct pmemu_target leftover;

	reap(child);
	if (!verdict->reached) {
		pmemu_client_stop(host->client, &selector, &leftover, err);
		return pmemu_fail(
			err, ECHILD,
			"the process that tries the counters was killed; try again");
	}
	*err = verdict->err;
	if (verdict->status && verdict->trial.held &&
	    verdict->trial.broken_signals && err->code == EOPNOTSUPP)
		return refuse(host, &verdict->trial, err);
	return verdict->status;
}

/*
 * Signals wait until the trial is over, which is soon. The child leaves our
 * process group, so that it removes its target even if all of that is killed.
 */
int pmemu_trial_run(const struct pmemu_host *host,
		    const struct pmemu_target *request, u32 cpu_node,
		    struct pmemu_trial *trial, struct pmemu_error *err)
{
	struct verdict *verdict = mmap(NULL, sizeof(*verdict),
				       PROT_READ | PROT_WRITE,
				       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	sigset_t all, before;
	pid_t child;
	int status;

	memset(trial, 0, sizeof(*trial));
	if (verdict == MAP_FAILED)
		return pmemu_fail_errno(err, "cannot map memory");
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	child = fork();
	if (!child) {
		setpgid(0, 0);
		verdict->status = pmemu_trial_conduct(&host->machine, request,
						      cpu_node, &verdict->trial,
						      &verdict->err);
		verdict->reached = true;
		_exit(0);
	}
	status = child < 0 ? pmemu_fail_errno(err, "cannot fork") :
			     await_verdict(host, child, verdict, err);
	sigprocmask(SIG_SETMASK, &before, NULL);

	*trial = verdict->trial;
	trial->cpu_node = cpu_node;
	munmap(verdict, sizeof(*verdict));
	return status;
}
