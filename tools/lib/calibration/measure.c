// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/calibration/measure.h"

#include <sys/prctl.h>
#include <time.h>

#include "tools/lib/base/tsc.h"
#include "tools/lib/calibration/timing.h"
#include "tools/lib/sys/headroom.h"
#include "tools/lib/sys/worker.h"

/* So long before the deadline, the child starts nothing new. */
#define MARGIN_NS (2ULL * NS_PER_S)

struct job {
	const struct pmemu_host *host;
	const struct pmemu_order *order;
	struct pmemu_timing timing;
	struct pmemu_profile *profile;
};

static u32 *interrupt_cost_of(struct pmemu_profile *profile,
			      enum pmemu_core_type type)
{
	return type == PMEMU_CORE_EFFICIENT ?
		       &profile->e_core_interrupt_cost_ns :
		       &profile->interrupt_cost_ns;
}

/* Each pair gets fresh memory, as lines that another socket has read need snoops. */
static int chase_pair(struct job *job, struct pmemu_node_pair *pair,
		      struct pmemu_error *err)
{
	size_t size = pmemu_chase_size(job->profile->hardware.cache_kib);
	u32 *cost_ns = interrupt_cost_of(job->profile, pair->core_type);
	struct pmemu_chase chase;
	int status;

	if (pmemu_chase_create_on(&chase, size, pair->memory_node, err))
		return -1;
	status = pmemu_time_memory(&job->timing, &chase, pair, err);
	if (!status)
		pair->stream_depth_pct = pmemu_chase_stream_depth_pct(
			&chase, pair->dram_latency_ps);
	if (!status && pmemu_node_pair_noise_bp(pair) <= PMEMU_NOISE_LIMIT_BP) {
		status = pmemu_node_pair_vet(pair, err);
		if (status)
			pmemu_error_append(
				err,
				"; 'pmemuctl selftest' checks the counters");
		else if (!*cost_ns &&
			 pair->memory_node == pmemu_home_node(pair->cpu_node))
			status = pmemu_time_interrupt(&job->timing, &chase,
						      pair, cost_ns, err);
	}
	pmemu_chase_destroy(&chase);
	return status;
}

static int time_pair(struct job *job, struct pmemu_node_pair *pair,
		     struct pmemu_error *err)
{
	enum pmemu_stall_need need = job->order->stalls;
	int status;

	if (pmemu_timing_start(&job->timing, need != PMEMU_STALLS_OPTIONAL,
			       err))
		return -1;
	if (need == PMEMU_STALLS_REQUIRED &&
	    !pmemu_timing_counts_stalls(&job->timing))
		status = pmemu_fail(err, EOPNOTSUPP, "no stalls are counted");
	else
		status = chase_pair(job, pair, err);
	pmemu_timing_stop(&job->timing);
	return status;
}

/* Adds the pair for every type of core that is to be had, or for none. */
static int add_pair(struct job *job, struct pmemu_nodes nodes,
		    struct pmemu_error *err)
{
	struct pmemu_profile *profile = job->profile;
	size_t count = profile->nr_pairs;

	if (!pmemu_node_is_allowed(nodes.memory))
		return pmemu_fail(
			err, EXDEV,
			"node %u has no memory that this process may use; run outside the cpuset, or choose another node",
			nodes.memory);
	for (int type = 0; type < PMEMU_NR_CORE_TYPES; type++) {
		if (!pmemu_pin_to_core(nodes.cpu, type))
			continue;
		profile->pairs[count] = (struct pmemu_node_pair){
			.cpu_node = nodes.cpu,
			.memory_node = nodes.memory,
			.core_type = type,
		};
		if (time_pair(job, &profile->pairs[count++], err))
			return -1;
	}
	if (count == profile->nr_pairs)
		return pmemu_fail(
			err, EXDEV,
			"node %u has no CPU that this process may choose%s; run outside the cpuset or sandbox",
			nodes.cpu,
			*job->host->machine.low_power_cores ?
				", low-power cores apart" :
				"");
	profile->nr_pairs = count;
	return 0;
}

static void add_pairs(struct job *job, struct pmemu_error *first_error)
{
	const struct pmemu_order *order = job->order;
	struct pmemu_error err;

	for (size_t i = 0; i < order->nr_pairs; i++) {
		if (i && pmemu_monotonic_ns() > job->timing.patience_ns)
			return;
		if (!add_pair(job, order->pairs[i], &err)) {
			if (!order->all)
				return;
			continue;
		}
		if (!first_error->code || err.code == EINTR)
			*first_error = err;
		/* Any other fault would meet the next pair too. */
		if (err.code != EXDEV && err.code != ENOMEM)
			return;
	}
}

/* It leaves in err why the first pair that failed did so. */
static int measure_in_child(const void *input, void *profile,
			    struct pmemu_error *err)
{
	struct job job = *(const struct job *)input;

	prctl(PR_SET_PDEATHSIG, SIGTERM);
	pmemu_be_first_victim();
	job.profile = profile;
	job.timing.client = pmemu_client_open(err);
	if (job.timing.client)
		add_pairs(&job, err);
	return err->code ? -1 : 0;
}

/* Without those that the caller ignores, as under nohup. */
static void find_stop_signals(sigset_t *set)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

	sigemptyset(set);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
		struct sigaction action;

		if (!sigaction(signals[i], NULL, &action) &&
		    action.sa_handler != SIG_IGN)
			sigaddset(set, signals[i]);
	}
}

static int run_job(const struct job *job, struct pmemu_profile *profile,
		   struct pmemu_error *err)
{
	struct pmemu_worker worker = {
		.work = measure_in_child,
		.input = job,
		.result = profile,
		.size = sizeof(*profile),
		.deadline_ns = job->order->deadline_ns,
	};

	pmemu_worker_run(&worker, err);
	if (worker.killed)
		pmemu_host_stop_leftover(job->host, worker.pid);
	if (profile->nr_pairs && err->code != EINTR)
		return 0;
	if (!worker.killed)
		return -1;
	if (worker.late)
		return pmemu_fail(
			err, EAGAIN,
			"the measuring ran out of time; try again when the machine is quieter");
	return pmemu_fail(
		err, ECHILD,
		"the measuring process was killed, as it is first when memory runs out; free some, and try again");
}

int pmemu_measure(const struct pmemu_host *host,
		  const struct pmemu_order *order,
		  struct pmemu_profile *profile, struct pmemu_error *err)
{
	struct job job = {
		.host = host,
		.order = order,
		.timing.broken_signals = order->broken_signals,
		.timing.patience_ns = order->deadline_ns - MARGIN_NS,
	};
	sigset_t blocked, old_mask;
	time_t now = time(NULL);
	struct tm today;
	int status;

	*profile =
		(struct pmemu_profile){ .hardware = host->identity.hardware };
	strftime(profile->date, sizeof(profile->date), "%F",
		 gmtime_r(&now, &today));

	find_stop_signals(&job.timing.stop_signals);
	/* Stopped, the child would hold counters for ever. */
	blocked = job.timing.stop_signals;
	sigaddset(&blocked, SIGTSTP);
	sigprocmask(SIG_BLOCK, &blocked, &old_mask);
	status = run_job(&job, profile, err);
	sigprocmask(SIG_SETMASK, &old_mask, NULL);
	return status;
}
