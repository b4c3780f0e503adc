// SPDX-License-Identifier: GPL-2.0
/* Predicts from a command that perf counts while it runs at full speed. */
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tools/lib/base/tsc.h"
#include "tools/lib/base/units.h"
#include "tools/lib/calibration/store.h"
#include "tools/lib/device/device.h"
#include "tools/pmemuctl/cli/child.h"
#include "tools/pmemuctl/cli/config.h"
#include "tools/pmemuctl/cli/outlet.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/predict/machine.h"

#define PS_PER_S 1e12
/* A doubt above this share of the result degrades it. */
#define TOLERANCE 0.05
#define MAX_NOISE 0.1
/* The kernel's account has more than is counted: the fork, and the exit. */
#define LEAST_COUNTED 0.8
#define UNCOUNTED_SECONDS 0.05
#define LONGEST_TICK_SECONDS 0.01

struct cpu_time {
	double user, all;
};

struct counted_run {
	struct outlet outlet;
	struct survey survey;
	struct pmemu_perf_group group[PMEMU_NR_CORE_TYPES];
	struct pmemu_perf_totals totals[PMEMU_NR_CORE_TYPES];
	/* By the kernel's account, which samples the part in user mode. */
	struct cpu_time seconds;
};

#define for_each_usable_type(run, type)                        \
	for (int type = 0; type < PMEMU_NR_CORE_TYPES; type++) \
		if ((run)->survey.step[type].latency_ps > 0)

/* None where no calibration of this machine can be read. */
static struct pmemu_fit stored_fit(void)
{
	struct pmemu_profile profile;
	struct pmemu_identity here;
	struct pmemu_error absent;

	pmemu_identity_read(&here);
	if (pmemu_store_load_current(pmemu_store_directory(), &here.hardware,
				     &profile, &absent))
		return (struct pmemu_fit){};
	return profile.fit;
}

static int calibrate(const struct counted_run *run,
		     const struct pmemu_overrides *given, struct prediction *p,
		     struct pmemu_error *err)
{
	const struct pmemu_fit fit = stored_fit();

	for_each_usable_type(run, type) {
		const struct chase_step *step = &run->survey.step[type];
		u32 dram_ps = given->dram_latency_ps ?: (u32)step->latency_ps;
		u32 stall_ps = step->stall_ps;

		if (given->stall_per_miss_ps)
			stall_ps = given->stall_per_miss_ps;
		else if (!(p->signals & PMEMU_LOAD_STALL_SIGNALS) ||
			 (!given->dram_latency_ps && stall_ps > dram_ps))
			stall_ps = dram_ps;
		if (stall_ps > dram_ps * (1 + TOLERANCE))
			return pmemu_fail(
				err, ERANGE,
				"a stall per miss of %s is above the DRAM latency, %s, of which it is a part; give neither, or both",
				pmemu_format_ps(stall_ps).text,
				pmemu_format_ps(dram_ps).text);
		if (pmemu_device_check(&p->device, dram_ps, err))
			return -1;
		if (!given->dram_latency_ps && step->noise > MAX_NOISE)
			pmemu_fail(
				&p->degraded, EAGAIN,
				"DRAM's latency varied by %.0f%% while it was measured; try again on a quieter machine, or give --dram-latency",
				100 * step->noise);
		p->calibration[type] = (struct pmemu_calibration){
			.dram_latency_ps = dram_ps,
			.stall_per_miss_ps = stall_ps,
			.parallelism_pct = given->parallelism_pct,
			.constants = pmemu_fit_constants(
				&fit, type, step->stream_depth_pct),
		};
	}
	return 0;
}

static struct cpu_time time_of_children(void)
{
	struct rusage usage = {};
	struct cpu_time time;

	getrusage(RUSAGE_CHILDREN, &usage);
	time.user = usage.ru_utime.tv_sec + usage.ru_utime.tv_usec / 1e6;
	time.all = time.user + usage.ru_stime.tv_sec +
		   usage.ru_stime.tv_usec / 1e6;
	return time;
}

/*
 * The kernel samples the mode at each tick, which in a short run says little. So
 * the clock is taken to have run as in the chase, unless the samples rule that out.
 */
static double estimate_user_ps(const struct counted_run *run,
			       enum pmemu_core_type type)
{
	const struct pmemu_counts *counts = &run->totals[type].counts;
	double by_clock = counts->cycles * run->survey.step[type].cycle_ps /
			  MAX(counts->busy_ps, 1);
	double off = by_clock * run->seconds.all - run->seconds.user;

	if (off * off > run->seconds.all * LONGEST_TICK_SECONDS)
		return counts->busy_ps * run->seconds.user / run->seconds.all;
	return counts->busy_ps * MIN(by_clock, 1);
}

/* Cycles in user mode alone give the clock's rate only with the time there. */
static u64 time_of_cycles_ps(const struct counted_run *run,
			     enum pmemu_core_type type)
{
	const struct pmemu_perf_totals *totals = &run->totals[type];
	double ref_ps;

	if (run->survey.request.kernel_cycles)
		return totals->counts.busy_ps;
	if (!run->survey.request.ref_cycles)
		return estimate_user_ps(run, type);
	ref_ps = totals->ref_cycles / pmemu_tsc_per_ns() * PS_PER_NS;
	return MIN(ref_ps, totals->counts.busy_ps);
}

/* The misses go by their number, and stalls and time by how long those take. */
static struct pmemu_counts part_of(const struct pmemu_counts *whole,
				   double of_misses, double of_time)
{
	struct pmemu_counts part = { .cycles = whole->cycles * of_time,
				     .busy_ps = whole->busy_ps * of_time,
				     .signals = whole->signals };

	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		part.signal[i] = whole->signal[i] *
				 (BIT(i) & PMEMU_CYCLE_SIGNALS ? of_time :
								 of_misses);
	return part;
}

/* Another node's memory is charged from its own latency, extra_ps above home's. */
static void add_core_type(struct prediction *p, const struct counted_run *run,
			  enum pmemu_core_type type, double extra_ps)
{
	const struct pmemu_calibration *home = &p->calibration[type];
	struct pmemu_counts counts = run->totals[type].counts;
	double misses = MAX(p->far_share, 0), time, share;
	struct pmemu_calibration far = *home;

	counts.busy_ps = time_of_cycles_ps(run, type);
	share = counts.busy_ps / PS_PER_S / p->cpu_seconds;
	far.dram_latency_ps += extra_ps;
	far.stall_per_miss_ps += extra_ps;
	time = misses * far.stall_per_miss_ps /
	       (home->stall_per_miss_ps + misses * extra_ps);

	prediction_add(p, type, part_of(&counts, misses, time), &far,
		       share * time);
	prediction_add(p, type, part_of(&counts, 1 - misses, MAX(1 - time, 0)),
		       home, share * (1 - time));
}

/* How many misses fit into the stalls, one after another, beside the far ones. */
static double near_misses(const struct prediction *p,
			  const struct counted_run *run,
			  enum pmemu_core_type type, double far_misses)
{
	const struct pmemu_calibration *home = &p->calibration[type];
	const struct pmemu_counts *counts = &run->totals[type].counts;
	double stall_ps = home->stall_per_miss_ps;
	double cycles = pmemu_model_load_stalls(p->model, counts) +
			counts->signal[PMEMU_SIGNAL_STORE_STALLS] * stall_ps /
				home->dram_latency_ps;
	double near_ps = cycles * time_of_cycles_ps(run, type) /
				 MAX(counts->cycles, 1) -
			 far_misses * (stall_ps + run->survey.nearest_ps);

	return MAX(near_ps, 0) / stall_ps;
}

/* With no count of all misses, it is the most that the share can be. */
static double far_share_of(const struct prediction *p,
			   const struct counted_run *run)
{
	const struct far_signals *far = run->survey.far;
	double part = 0, whole = 0;

	if (!far)
		return -1;
	for_each_usable_type(run, type) {
		const u64 *signal = run->totals[type].counts.signal;

		part += signal[far->part];
		whole += far->whole != NO_SIGNAL ?
				 signal[far->whole] :
				 signal[far->part] +
					 near_misses(p, run, type,
						     signal[far->part]);
	}
	return whole > 0 ? MIN(part / whole, 1) : 0;
}

static double slowdown_if(struct prediction p, const struct counted_run *run,
			  double far_share, double extra_ps)
{
	p.far_share = far_share;
	memset(p.added, 0, sizeof(p.added));
	for_each_usable_type(run, type)
		add_core_type(&p, run, type, extra_ps);
	return prediction_slowdown(&p);
}

static void check_nodes(struct prediction *p, const struct counted_run *run)
{
	const struct survey *survey = &run->survey;
	double least = slowdown_if(*p, run, p->far_share, survey->farthest_ps);
	double most = survey->far && survey->far->whole == NO_SIGNAL ?
			      slowdown_if(*p, run, 0, 0) :
			      prediction_slowdown(p);

	if (least < most * (1 - TOLERANCE))
		pmemu_fail(
			&p->degraded, ERANGE,
			"the counters tell too little of the other nodes' memory, so the slowdown is between %.3f and %.3f",
			least, most);
	else if (survey->unseen_node >= 0)
		pmemu_fail(
			&p->degraded, ERANGE,
			"the counters cannot tell whether the command used node %d's memory, which may be slower",
			survey->unseen_node);
	else
		return;
	pmemu_error_append(
		&p->degraded,
		"; put 'numactl --cpunodebind=N --membind=N' before pmemuctl");
}

static void apply_the_model(struct prediction *p, const struct counted_run *run)
{
	p->far_share = far_share_of(p, run);
	for_each_usable_type(run, type) {
		p->core_share[type] = run->totals[type].counts.busy_ps /
				      PS_PER_S / p->cpu_seconds;
		add_core_type(p, run, type, run->survey.nearest_ps);
	}
	if (p->far_share > TOLERANCE)
		prediction_note(
			p,
			"%.0f%% of the misses went to another node, and are charged from its latency, %s more.",
			100 * p->far_share,
			pmemu_format_ps(run->survey.nearest_ps).text);
	check_nodes(p, run);
}

static int read_counts(struct counted_run *run, struct prediction *p,
		       struct pmemu_error *err)
{
	for_each_usable_type(run, type) {
		if (pmemu_perf_group_read(&run->group[type], &run->totals[type],
					  err))
			return -1;
		if (run->totals[type].counts.cycles)
			p->cpu_seconds += run->totals[type].counts.busy_ps /
					  PS_PER_S;
	}
	if (p->cpu_seconds <= 0)
		return pmemu_fail(
			err, ENODATA,
			"nothing was counted; perf does not follow a set-user-ID program");
	if (p->cpu_seconds <
	    run->seconds.all * LEAST_COUNTED - UNCOUNTED_SECONDS)
		pmemu_fail(
			&p->degraded, ENODATA,
			"only %.0f%% of the CPU time was counted: another user of perf took the counters, or a set-user-ID program ran",
			100 * p->cpu_seconds / run->seconds.all);
	return 0;
}

static int write_report(const struct arguments *args, struct outlet *outlet,
			const struct prediction *p, struct pmemu_error *err)
{
	FILE *draft = outlet_draft(outlet, err);

	if (!draft || prediction_print(draft, p, args->json, err))
		return -1;
	return outlet_send(outlet, err);
}

/* Returns whether there is a prediction to rely on. */
static bool conclude(const struct arguments *args, struct counted_run *run,
		     struct prediction *p)
{
	struct pmemu_error err;

	if (read_counts(run, p, &err)) {
		complain("there is no prediction: %s", err.message);
		return false;
	}
	apply_the_model(p, run);
	if (write_report(args, &run->outlet, p, &err)) {
		complain("the report was not delivered: %s", err.message);
		return false;
	}
	if (p->degraded.code)
		complain("warning: this prediction is degraded: %s",
			 p->degraded.message);
	return !p->degraded.code;
}

static int run_counted(const struct arguments *args, struct counted_run *run,
		       struct prediction *p, struct pmemu_error *err)
{
	const struct cpu_time before = time_of_children();
	int exec_error, status;
	struct child child;
	u64 start_ns;

	if (child_fork(&child, args->operands, NULL, err))
		return -1;
	for_each_usable_type(run, type) {
		if (pmemu_perf_group_open(&run->group[type],
					  &run->survey.request, type, child.pid,
					  err)) {
			child_abandon(&child);
			return -1;
		}
	}
	start_ns = pmemu_monotonic_ns();
	exec_error = child_release(&child);
	status = child_wait(&child);
	p->elapsed_seconds = (double)(pmemu_monotonic_ns() - start_ns) /
			     NS_PER_S;
	run->seconds = time_of_children();
	run->seconds.user -= before.user;
	run->seconds.all -= before.all;

	if (exec_error) {
		complain("cannot run '%s': %s", *args->operands,
			 strerror(exec_error));
		return status;
	}
	return conclude(args, run, p) || status ? status : EXIT_WRAPPER_FAILED;
}

int predict_from_command(const struct arguments *args, bool may_count_kernel,
			 struct prediction *p, struct pmemu_error *err)
{
	struct pmemu_overrides given = args->overrides;
	struct counted_run run = {
		.survey.request = {
			.cpu = p->cpu,
			.kernel_cycles = may_count_kernel,
			.kernel_signals = p->mode == PMEMU_PERF_ALL,
		},
	};
	int status;

	if (outlet_open(&run.outlet, args->output, STDERR_FILENO, err))
		return -1;
	p->command = args->operands;
	p->model = args->model ?: PMEMU_MODEL_UNIFIED;
	if (complete_overrides(&p->device, &given, err) ||
	    survey_machine(&run.survey, p, err) ||
	    calibrate(&run, &given, p, err))
		status = -1;
	else
		status = run_counted(args, &run, p, err);
	for_each_usable_type(&run, type)
		pmemu_perf_group_close(&run.group[type]);
	outlet_close(&run.outlet);
	return status;
}
