// SPDX-License-Identifier: GPL-2.0
#include "tests/bench/accuracy/trial.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/lab/labctl/map.h"
#include "tools/lib/base/samples.h"
#include "tools/lib/calibration/calibration.h"

/* Forked and waiting, so that starting a target is not part of its time. */
struct gated_child {
	pid_t pid;
	int gate;
	int output;
};

static struct gated_child fork_child(char **command, const char *preload,
				     const char *rebuilt)
{
	struct gated_child child = { .output = memfd_create("output",
							    MFD_CLOEXEC) };
	int gate[2];
	char byte;

	if (child.output < 0 || pipe2(gate, O_CLOEXEC) ||
	    (child.pid = fork()) < 0)
		err(1, "cannot start %s", command[0]);
	if (!child.pid) {
		close(gate[1]);
		dup2(child.output, STDOUT_FILENO);
		if (preload)
			setenv("LD_PRELOAD", preload, 1);
		if (read(gate[0], &byte, 1) == 1)
			execvp(rebuilt ?: command[0], command);
		_exit(127);
	}
	close(gate[0]);
	child.gate = gate[1];
	return child;
}

static double find_figure(const char *output, const char *name)
{
	const char *found;
	char key[64];

	snprintf(key, sizeof(key), "%s_ns ", name);
	found = strstr(output, key);
	if (!found)
		errx(1, "the command printed no line \"%sN\"", key);
	return atof(found + strlen(key));
}

static u64 misses(void)
{
	return lab_total(LAB_LOAD_MISSES) + lab_total(LAB_STORE_MISSES);
}

static struct outcome finish(const struct trial *trial,
			     const struct gated_child *child,
			     struct knobs knobs, u64 *nr_misses)
{
	struct outcome outcome = {};
	char output[1024] = "";
	double whole_ns;
	int status;

	*nr_misses = misses();
	knobs = turn_knobs(knobs);
	whole_ns = pmemu_now_ns();
	if (write(child->gate, "", 1) != 1 ||
	    waitpid(child->pid, &status, 0) < 0)
		err(1, "cannot run %s", trial->command[0]);
	whole_ns = pmemu_now_ns() - whole_ns;
	turn_knobs(knobs);
	*nr_misses = misses() - *nr_misses;

	if (status || pread(child->output, output, sizeof(output) - 1, 0) < 0)
		errx(1, "%s failed", trial->command[0]);
	close(child->gate);
	close(child->output);
	for (int i = 0; i < trial->nr_figures; i++)
		outcome.ns[i] = strcmp(trial->figures[i], "whole") ?
					find_figure(output, trial->figures[i]) :
					whole_ns;
	return outcome;
}

static struct outcome run_on(const struct trial *trial, struct knobs knobs)
{
	struct gated_child child = fork_child(trial->command, NULL, NULL);
	u64 nr_misses;

	return finish(trial, &child, knobs, &nr_misses);
}

struct outcome run_native(const struct trial *trial)
{
	return run_on(trial, setup_native_knobs(&trial->setup));
}

struct outcome run_truth(const struct trial *trial)
{
	return run_on(trial, setup_knobs(&trial->setup));
}

static u32 start_target(const struct trial *trial, struct neighbour process)
{
	struct pmemu_target_info target = {
		.selector.pid = process.pid,
		.tuning = trial->tuning,
	};
	struct pmemu_error error;

	if (process.latency_ns)
		target.tuning.device.read_latency_ns = process.latency_ns;
	if (pmemu_client_start(trial->host.client, &target, &target, &error))
		errx(1, "%s", error.message);
	return target.selector.id;
}

/* Returns the delay that it paid or had credited. */
static u64 stop_target(const struct trial *trial, u32 id, bool ran_to_its_end)
{
	struct pmemu_target_info target = { .selector.id = id };
	struct pmemu_error error;

	if (pmemu_client_stop(trial->host.client, &target.selector, &target,
			      &error))
		errx(1, "%s", error.message);
	/* A neighbour is stopped while it owes, after the figures are taken. */
	if (ran_to_its_end && *target.degraded)
		errx(1, "%s: degraded: %s", trial->command[0], target.degraded);
	return target.accounts.paid_ns + target.accounts.credited_ns;
}

struct outcome run_emulated(const struct trial *trial)
{
	struct gated_child child = fork_child(trial->command, trial->preload,
					      trial->rebuilt);
	const struct neighbour own = { .pid = child.pid };
	u32 own_id = trial->is_bystander ? 0 : start_target(trial, own);
	u32 latency_ns = trial->setup.device.read_latency_ns;
	bool one_latency = latency_ns > LAB_DRAM_NS;
	u32 ids[MAX_NEIGHBOURS];
	struct outcome outcome;
	u64 nr_misses, paid_ns;

	for (int i = 0; i < trial->nr_neighbours; i++) {
		ids[i] = start_target(trial, trial->neighbours[i]);
		one_latency &= trial->neighbours[i].latency_ns == latency_ns;
	}
	outcome = finish(trial, &child, setup_native_knobs(&trial->setup),
			 &nr_misses);

	paid_ns = own_id ? stop_target(trial, own_id, true) : 0;
	for (int i = 0; i < trial->nr_neighbours; i++)
		paid_ns += stop_target(trial, ids[i], false);
	if (one_latency)
		outcome.paid_ratio = (double)paid_ns / nr_misses /
				     (latency_ns - LAB_DRAM_NS);
	return outcome;
}

void trial_open(struct trial *trial, char **command)
{
	const struct pmemu_calibrator calibrator =
		pmemu_calibrator_of(&trial->host, warnx);
	const struct pmemu_overrides none = {};
	struct pmemu_error error;

	trial->command = command;
	trial->tuning.device = trial->setup.device;
	trial->tuning.device.kernel_time |= trial->setup.kernel_time;
	if (pmemu_host_open(&trial->host, &error) ||
	    pmemu_calibration_obtain(&calibrator, 0, &none, &trial->tuning,
				     &error))
		errx(1, "%s", error.message);
}
