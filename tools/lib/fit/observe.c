// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/fit/observe.h"

#include <float.h>
#include <sys/param.h>
#include <sys/prctl.h>

#include "arch/x86/cpu.h"
#include "tools/lib/base/samples.h"
#include "tools/lib/base/units.h"
#include "tools/lib/calibration/timing.h"
#include "tools/lib/sys/headroom.h"
#include "tools/lib/sys/worker.h"

/* The nodes take turns, and the fastest run on each counts. */
#define ROUNDS 5
/* The second fastest is this near it on a quiet machine. */
#define QUIET 1.05
#define ROUNDS_MAX 25
/* A smaller step in latency would be lost in the noise. */
#define SLOWER 1.25

struct order {
	const struct pmemu_calibrator *calibrator;
	const struct pmemu_node_pair *home;
};

struct bench {
	struct pmemu_timing timing;
	struct pmemu_arena home, slow;
	struct pmemu_observations *seen;
};

/* Of one kernel on one node. */
struct fastest {
	double ns, second_ns;
	struct pmemu_counts counts;
};

int pmemu_fit_check_nodes(struct pmemu_error *err)
{
	int count = 0;

	for (int node = 0; node <= pmemu_last_node(); node++)
		count += pmemu_node_is_allowed(node);
	if (count > 1)
		return 0;
	return pmemu_fail(
		err, EXDEV,
		"a fit needs a second node of memory, and this process may use only one; run outside the cpuset, or leave out --fit");
}

static int run_once(struct pmemu_timing *timing,
		    const struct pmemu_kernel *kernel,
		    struct pmemu_arena *arena, struct fastest *fastest,
		    struct pmemu_error *err)
{
	const struct pmemu_target_info *target = &timing->target;
	struct pmemu_target_info before;
	double ns;

	pmemu_kernel_prime(kernel, arena);
	if (pmemu_timing_refresh(timing, err))
		return -1;
	before = *target;
	ns = -pmemu_now_ns();
	pmemu_kernel_run(kernel, arena);
	ns += pmemu_now_ns();
	if (pmemu_timing_refresh(timing, err))
		return -1;
	if (*target->degraded)
		return pmemu_fail(err, EIO, "%s", target->degraded);

	if (ns >= fastest->ns) {
		fastest->second_ns = MIN(fastest->second_ns, ns);
		return 0;
	}
	fastest->second_ns = fastest->ns;
	fastest->ns = ns;
	/* The readings' own time is no part of the kernel, and tells only the clock's rate. */
	fastest->counts = (struct pmemu_counts){
		.busy_ps = ns * PS_PER_NS,
		.cycles =
			ns * (target->cycles - before.cycles) /
			MAX(target->accounts.user_ns - before.accounts.user_ns,
			    1),
		.signals = target->signals,
	};
	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		fastest->counts.signal[i] = target->counts[i] -
					    before.counts[i];
	return 0;
}

static bool is_quiet(const struct fastest *fastest)
{
	return fastest->second_ns <= fastest->ns * QUIET;
}

static int observe_kernel(struct bench *bench, size_t index,
			  struct pmemu_error *err)
{
	const struct pmemu_kernel *kernel = &pmemu_kernels[index];
	struct fastest home = { .ns = DBL_MAX }, slow = home;

	for (int round = 0;
	     round < ROUNDS || !is_quiet(&home) || !is_quiet(&slow); round++) {
		if (round == ROUNDS_MAX)
			return pmemu_fail(
				err, EAGAIN,
				"the time of %s varies too much; try again when the machine is quieter",
				kernel->name);
		if (run_once(&bench->timing, kernel, &bench->home, &home,
			     err) ||
		    run_once(&bench->timing, kernel, &bench->slow, &slow, err))
			return -1;
	}
	bench->seen->counts[index] = home.counts;
	bench->seen->slowdown[index] = slow.ns / home.ns;
	return 0;
}

/* The farthest may lack bandwidth too, which the model would take for latency. */
static int choose_slow_node(struct bench *bench, u32 home_node,
			    struct pmemu_error *err)
{
	struct pmemu_observations *seen = bench->seen;
	u32 dram_ps = seen->calibration.dram_latency_ps;
	double least = DBL_MAX;

	for (int node = 0; node <= pmemu_last_node(); node++) {
		struct pmemu_error is_full;
		int status;

		if (node == (int)home_node || !pmemu_node_is_allowed(node) ||
		    pmemu_arena_create(&bench->slow, node, &is_full))
			continue;
		/* The first kernel is a plain chase. */
		status = observe_kernel(bench, 0, err);
		pmemu_chase_destroy(&bench->slow.chase);
		if (status)
			return -1;
		if (*seen->slowdown < SLOWER || *seen->slowdown >= least)
			continue;
		least = *seen->slowdown;
		seen->slow_node = node;
		seen->slow_latency_ns = least * dram_ps / PS_PER_NS + 0.5;
	}
	if (least < DBL_MAX)
		return pmemu_arena_create(&bench->slow, seen->slow_node, err);
	return pmemu_fail(
		err, EXDEV,
		"no node with room to spare has memory that is %.0f%% slower than node %u's, at %s; leave out --fit",
		100 * (SLOWER - 1), home_node, pmemu_format_ps(dram_ps).text);
}

static int observe_kernels(struct bench *bench, u32 home_node,
			   struct pmemu_error *err)
{
	if (bench->timing.target.touches & BIT(PMEMU_TOUCH_CROWDED))
		return pmemu_fail(
			err, EBUSY,
			"other targets or counting sessions hold counters that the model needs; try again when they have ended");
	if (pmemu_arena_create(&bench->home, home_node, err) ||
	    choose_slow_node(bench, home_node, err))
		return -1;
	for (size_t i = 0; i < PMEMU_NR_KERNELS; i++)
		if (observe_kernel(bench, i, err))
			return -1;
	return 0;
}

/* Its memory goes with the process. */
static int observe_in_child(const void *input, void *result,
			    struct pmemu_error *err)
{
	const struct order *order = input;
	struct bench bench = {
		/* We know whose memory it is, so those counters can go to the model. */
		.timing.broken_signals = order->calibrator->broken_signals |
					 PMEMU_FAR_SIGNALS,
		.timing.keeps_counts = true,
		.seen = result,
	};
	int status;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	pmemu_be_first_victim();
	if (!pmemu_pin_to_core(order->home->cpu_node, PMEMU_CORE_MAIN))
		return pmemu_fail(
			err, EXDEV,
			"node %u has no main core that this process may choose; run outside the cpuset or sandbox",
			order->home->cpu_node);
	bench.timing.client = pmemu_client_open(err);
	if (!bench.timing.client ||
	    pmemu_timing_start_as(&bench.timing, PMEMU_MODEL_UNIFIED, err))
		return -1;
	status = observe_kernels(&bench, order->home->memory_node, err);
	pmemu_timing_stop(&bench.timing);
	return status;
}

int pmemu_fit_observe(const struct pmemu_calibrator *calibrator,
		      const struct pmemu_node_pair *home,
		      struct pmemu_observations *seen, struct pmemu_error *err)
{
	const struct pmemu_cpu *cpu =
		pmemu_cpu_by_name(calibrator->host->machine.cpu_name);
	const struct order order = { calibrator, home };
	const struct pmemu_fit none = {};
	struct pmemu_worker worker = { .work = observe_in_child,
				       .input = &order,
				       .result = seen,
				       .size = sizeof(*seen) };

	*seen = (struct pmemu_observations){
		.calibration.dram_latency_ps = home->dram_latency_ps,
		.calibration.stall_per_miss_ps = home->stall_per_miss_ps,
		.calibration.constants = pmemu_fit_constants(
			&none, PMEMU_CORE_MAIN, home->stream_depth_pct),
	};
	if (pmemu_worker_run(&worker, err)) {
		if (!worker.killed)
			return -1;
		pmemu_host_stop_leftover(calibrator->host, worker.pid);
		return pmemu_fail(
			err, ECHILD,
			"the measuring process was killed, as it is first when memory runs out; free some, and try again");
	}
	for (size_t i = 0; cpu && i < PMEMU_NR_KERNELS; i++)
		pmemu_core_describe(cpu->core[PMEMU_CORE_MAIN],
				    &seen->counts[i]);
	return 0;
}
