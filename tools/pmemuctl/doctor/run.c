// SPDX-License-Identifier: GPL-2.0
/* The steps of `pmemuctl run`, with this process for the command. */
#include <sched.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tools/lib/base/units.h"
#include "tools/lib/calibration/chase.h"
#include "tools/lib/report/findings.h"
#include "tools/pmemuctl/doctor/doctor.h"
#include "tools/pmemuctl/target/place.h"
#include "tools/pmemuctl/target/settle.h"
#include "tools/pmemuctl/target/target.h"

#define CHASE_SIZE (2 << 20)
#define CHASE_STEPS 8192

/* The checks say it all. */
static PMEMU_PRINTF(1, 2) void keep_quiet(const char *format, ...)
{
	(void)format;
}

/* A trial may name several counters before its fix. */
static void join_causes(char *message)
{
	char *mark;

	while ((mark = strstr(message, "; ")) && strstr(mark + 1, "; "))
		*mark = ',';
}

static void record_counters(struct doctor *doctor,
			    const struct pmemu_trial *trial)
{
	struct pmemu_error text = {};

	pmemu_trial_list_flaws(&doctor->host, trial, ", and ", &text);
	if (*text.message)
		record(doctor, "counters", VERDICT_LIMITED,
		       "%s, so runs do without; " PMEMU_PASS_PMU_THROUGH,
		       text.message);
	else if (trial->held)
		record(doctor, "counters", VERDICT_OK,
		       "they counted loops of known traffic rightly");
}

static int chase_slowed(struct doctor *doctor, struct pmemu_target_info *target,
			struct pmemu_error *err)
{
	struct pmemu_client *client = doctor->host.client;
	struct pmemu_target_info stopped;
	struct pmemu_chase chase;
	int status;

	if (pmemu_chase_create(&chase, CHASE_SIZE, err))
		return -1;
	pmemu_chase_chill(&chase, CHASE_STEPS);
	target->selector.pid = getpid();
	status = pmemu_client_start(client, target, target, err);
	if (!status) {
		pmemu_chase_run(&chase, CHASE_STEPS);
		/* A stop would drop the last epoch's debt, which is much of so short a run. */
		status = pmemu_client_get_target(client, &target->selector,
						 target, err);
		if (pmemu_client_stop(client, &target->selector, &stopped, err))
			status = -1;
	}
	pmemu_chase_destroy(&chase);
	if (status)
		return -1;
	if (*target->degraded)
		return pmemu_fail(err, EIO, "it was degraded: %s",
				  target->degraded);
	if (target->accounts.computed_ns < CHASE_STEPS)
		return pmemu_fail(err, ENODEV, NOT_COUNTING,
				  "cache misses in a pointer chase");
	return 0;
}

static bool start_self(struct doctor *doctor, struct pmemu_target_info *target,
		       struct pmemu_trial *trial)
{
	const struct pmemu_calibration *figures = &target->tuning.calibration;
	u32 *latency_ns = &target->tuning.device.read_latency_ns;
	/* With these given, a move to another node measures and stores nothing. */
	const struct arguments args = {
		.overrides.dram_latency_ps = figures->dram_latency_ps,
		.overrides.stall_per_miss_ps = figures->stall_per_miss_ps,
	};
	struct placement placement;
	char directory[PATH_MAX];
	struct pmemu_error err;

	*latency_ns = MAX(*latency_ns,
			  MIN(2 * figures->dram_latency_ps / PS_PER_NS,
			      PMEMU_LATENCY_MAX_NS));
	if (place_command(&doctor->host, &args, *latency_ns, target, trial,
			  &placement, &err) ||
	    settle_find(directory, &err) ||
	    chase_slowed(doctor, target, &err)) {
		record(doctor, "run", VERDICT_OBSTACLE, "%s", err.message);
		return false;
	}
	doctor->backend = target->backend;
	record(doctor, "run", VERDICT_OK,
	       "a pointer chase ran at %s, through the back end %s%s%s",
	       pmemu_format_ns(*latency_ns).text,
	       pmemu_backend_name(target->backend), *placement.text ? ": " : "",
	       placement.text);
	return true;
}

bool examine_run(struct doctor *doctor)
{
	struct pmemu_calibrator calibrator = make_calibrator(&doctor->host);
	struct pmemu_target_info target = {
		.tuning.device.read_latency_ns = TRIAL_READ_NS,
		.tuning.device.kernel_time =
			pmemu_host_allows_kernel_time(&doctor->host),
		.label = "doctor",
	};
	struct pmemu_trial trial;
	struct pmemu_error err;

	calibrator.notify = keep_quiet;
	calibrator.read_only = true;
	if (pmemu_trial_before_start(&calibrator,
				     pmemu_node_of_cpu(sched_getcpu()), &target,
				     &trial, &err)) {
		join_causes(err.message);
		record(doctor, "counters", VERDICT_OBSTACLE, "%s", err.message);
		return false;
	}
	record_counters(doctor, &trial);
	doctor->tried_signals = trial.signals;
	doctor->broken_signals = trial.broken_signals;

	if (pmemu_trial_calibrate(&calibrator, &trial,
				  &doctor->config->overrides, &target.tuning,
				  &err)) {
		record(doctor, "calibration", VERDICT_OBSTACLE, "%s",
		       err.message);
		return false;
	}
	return start_self(doctor, &target, &trial);
}
