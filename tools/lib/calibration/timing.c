// SPDX-License-Identifier: GPL-2.0
/*
 * Whatever else runs can only lengthen a step. So the chase is timed in many short
 * slices, of which some fit between two disturbances, and the quiet ones count.
 */
#include "tools/lib/calibration/timing.h"

#include <sys/param.h>
#include <unistd.h>
#include <x86intrin.h>

#include "tools/lib/base/samples.h"
#include "tools/lib/base/tsc.h"
#include "tools/lib/host/host.h"

#define SLICE_STEPS 512
/* Stalls are read once a round, and rounds come in two lengths. */
#define SHORT_SLICES 8
#define LONG_SLICES 24
/* The rounds of each length in an attempt go by the size of the chase. */
#define BYTES_PER_ROUND (512UL << 10)
#define ROUNDS_MAX 128

/* Both are long beside an interrupt, even in a guest whose counter reads trap. */
#define INTERRUPT_DEBT_NS 40000
#define INTERRUPT_EPOCH_NS 60000
_Static_assert(INTERRUPT_EPOCH_NS <= PMEMU_LUMP_MAX_NS,
	       "it is the timer's interrupt that is measured");
#define INTERRUPTS 100
#define INTERRUPTS_LEAST 32
#define STRIDE_STEPS 4
#define BASE_STRIDES 101

struct samples {
	double latency_ps[ROUNDS_MAX * (SHORT_SLICES + LONG_SLICES)];
	size_t nr_slices;
	double short_stall_ns[ROUNDS_MAX], long_stall_ns[ROUNDS_MAX];
	size_t nr_rounds;
	double tsc_per_ns;
};

int pmemu_timing_start_as(struct pmemu_timing *timing,
			  enum pmemu_model_id model, struct pmemu_error *err)
{
	/* A device as fast as DRAM owes nothing, whatever DRAM's real latency is. */
	struct pmemu_target_info request = {
		.selector.pid = getpid(),
		.tuning.device.read_latency_ns = 100,
		.tuning.device.kernel_time = true,
		.tuning.calibration.dram_latency_ps = 100 * PS_PER_NS,
		.tuning.calibration.stall_per_miss_ps = 100 * PS_PER_NS,
		.tuning.calibration_source = "being measured",
		.tuning.broken_signals = timing->broken_signals,
		.model = model,
		.trial = timing->keeps_counts,
		.label = "calibration",
	};
	struct pmemu_error first;

	/* Targets with kernel time and without cannot share the counters. */
	if (!pmemu_client_start(timing->client, &request, &timing->target,
				&first))
		return 0;
	request.tuning.device.kernel_time = false;
	if (!pmemu_client_start(timing->client, &request, &timing->target, err))
		return 0;
	if (first.code == EBUSY)
		*err = first;
	return -1;
}

bool pmemu_timing_counts_stalls(const struct pmemu_timing *timing)
{
	return timing->target.signals & PMEMU_LOAD_STALL_SIGNALS;
}

/*
 * The model is asked for by name, as the module would else take a smaller one
 * beside other targets. Being a target also keeps a cgroup's from slowing us.
 */
int pmemu_timing_start(struct pmemu_timing *timing, bool needs_stalls,
		       struct pmemu_error *err)
{
	if (!pmemu_timing_start_as(timing, PMEMU_MODEL_STALLS, err))
		return 0;
	if (err->code == EOPNOTSUPP &&
	    !(timing->broken_signals & PMEMU_SIGNAL(L3_STALLS)) &&
	    !pmemu_timing_start_as(timing, PMEMU_MODEL_WEIGHTED, err))
		return 0;
	if (err->code == EOPNOTSUPP)
		needs_stalls = false;
	else if (err->code != EBUSY)
		return -1;

	/* This may fit, by doing without store stalls. */
	if (pmemu_timing_start_as(timing, PMEMU_MODEL_DEFAULT, err))
		return -1;
	if (!needs_stalls || pmemu_timing_counts_stalls(timing))
		return 0;
	pmemu_timing_stop(timing);
	return pmemu_fail(
		err, EBUSY,
		"other targets hold the counters that stalls need; try again when they have ended");
}

void pmemu_timing_stop(struct pmemu_timing *timing)
{
	struct pmemu_error already_gone;
	struct pmemu_target_info last;

	pmemu_client_stop(timing->client, &timing->target.selector, &last,
			  &already_gone);
}

int pmemu_timing_refresh(struct pmemu_timing *timing, struct pmemu_error *err)
{
	sigset_t pending;

	sigpending(&pending);
	sigandset(&pending, &pending, &timing->stop_signals);
	if (!sigisemptyset(&pending))
		return pmemu_fail(err, EINTR, "interrupted");
	return pmemu_client_get_target(timing->client, &timing->target.selector,
				       &timing->target, err);
}

static bool is_late(const struct pmemu_timing *timing)
{
	return pmemu_monotonic_ns() > timing->patience_ns;
}

/* The TSC is read without a system call, whatever the kernel's clock source. */
static u64 run_until(struct pmemu_chase *chase, u64 steps)
{
	pmemu_chase_run(chase, steps);
	_mm_lfence();
	return __rdtsc();
}

static int run_round(struct pmemu_timing *timing, struct pmemu_chase *chase,
		     int slices, struct samples *samples, double *stall_ns,
		     struct pmemu_error *err)
{
	u64 before_ns = timing->target.accounts.load_stall_ns;
	u64 last = run_until(chase, 0);

	while (slices--) {
		u64 now = run_until(chase, SLICE_STEPS);

		samples->latency_ps[samples->nr_slices++] =
			(now - last) / samples->tsc_per_ns * PS_PER_NS /
			SLICE_STEPS;
		last = now;
	}
	if (pmemu_timing_refresh(timing, err))
		return -1;
	*stall_ns = timing->target.accounts.load_stall_ns - before_ns;
	return 0;
}

static int take_samples(struct pmemu_timing *timing, struct pmemu_chase *chase,
			struct samples *samples, struct pmemu_error *err)
{
	const u64 steps = (2 * SHORT_SLICES + LONG_SLICES) * SLICE_STEPS;

	samples->tsc_per_ns = pmemu_tsc_per_ns();
	samples->nr_slices = 0;
	samples->nr_rounds = MIN(chase->size / BYTES_PER_ROUND, ROUNDS_MAX);
	for (size_t i = 0; i < samples->nr_rounds; i++) {
		/* After a flush, a reading finds the caches as it does after a round. */
		if (chase->cold_steps < steps || !i) {
			pmemu_chase_chill(chase, steps);
			pmemu_chase_run(chase, SHORT_SLICES * SLICE_STEPS);
			if (pmemu_timing_refresh(timing, err))
				return -1;
		}
		if (run_round(timing, chase, SHORT_SLICES, samples,
			      &samples->short_stall_ns[i], err) ||
		    run_round(timing, chase, LONG_SLICES, samples,
			      &samples->long_stall_ns[i], err))
			return -1;
	}
	return 0;
}

static u32 round_within(double value, u32 max)
{
	return (u32)(MIN(MAX(value, 0), max) + 0.5);
}

static u32 noise_bp(struct pmemu_summary summary)
{
	return round_within(summary.noise * 100 * PMEMU_BP_PER_PERCENT,
			    INT32_MAX);
}

/*
 * Reading the accounts misses the caches too, in the kernel and out of it. That
 * is the same in a short round and a long one, so their difference is the chase's.
 */
static struct pmemu_summary stall_per_miss_ps(struct samples *samples)
{
	struct pmemu_summary shorter = pmemu_summarize_quiet(
		samples->short_stall_ns, samples->nr_rounds);
	struct pmemu_summary longer = pmemu_summarize_quiet(
		samples->long_stall_ns, samples->nr_rounds);

	return (struct pmemu_summary){
		(longer.median - shorter.median) * PS_PER_NS /
			((LONG_SLICES - SHORT_SLICES) * SLICE_STEPS),
		MAX(shorter.noise, longer.noise),
	};
}

static int attempt_memory(struct pmemu_timing *timing,
			  struct pmemu_chase *chase,
			  struct pmemu_node_pair *pair, struct pmemu_error *err)
{
	const u32 longest_ps = PMEMU_LATENCY_MAX_NS * PS_PER_NS;
	struct pmemu_summary latency, stall;
	struct samples samples;

	if (take_samples(timing, chase, &samples, err))
		return -1;
	pair->stalls_counted = pmemu_timing_counts_stalls(timing);
	latency = pmemu_summarize_quiet(samples.latency_ps, samples.nr_slices);
	stall = pair->stalls_counted ?
			stall_per_miss_ps(&samples) :
			(struct pmemu_summary){ .median = latency.median };
	if (stall.median < PS_PER_NS && !stall.noise)
		return pmemu_fail(
			err, ENODEV,
			"the counters do not count: they saw no stalls in a pointer chase; " PMEMU_PASS_PMU_THROUGH);
	if (*timing->target.degraded)
		return pmemu_fail(err, EIO, "%s", timing->target.degraded);

	pair->dram_latency_ps = round_within(latency.median, longest_ps);
	pair->stall_per_miss_ps = round_within(stall.median, longest_ps);
	pair->latency_noise_bp = noise_bp(latency);
	pair->stall_noise_bp = noise_bp(stall);
	pair->huge_pages = chase->huge_pages;
	return 0;
}

int pmemu_time_memory(struct pmemu_timing *timing, struct pmemu_chase *chase,
		      struct pmemu_node_pair *pair, struct pmemu_error *err)
{
	if (attempt_memory(timing, chase, pair, err))
		return -1;
	while (pmemu_node_pair_noise_bp(pair) > PMEMU_NOISE_LIMIT_BP &&
	       !is_late(timing)) {
		struct pmemu_node_pair again = *pair;

		if (attempt_memory(timing, chase, &again, err))
			return -1;
		if (pmemu_node_pair_noise_bp(&again) <
		    pmemu_node_pair_noise_bp(pair))
			*pair = again;
	}
	return 0;
}

/* Slows the process so that each epoch owes INTERRUPT_DEBT_NS, or little more. */
static int slow_down(struct pmemu_timing *timing,
		     const struct pmemu_node_pair *pair,
		     struct pmemu_error *err)
{
	struct pmemu_tuning tuning = timing->target.tuning;
	u64 dram_ps = pair->dram_latency_ps;
	struct pmemu_machine machine;

	if (pmemu_client_get_machine(timing->client, &machine, err))
		return -1;
	tuning.epoch_max_ns =
		MAX(MIN(INTERRUPT_EPOCH_NS, machine.settings.epoch_max_ns),
		    machine.settings.epoch_min_ns);
	tuning.device.read_latency_ns =
		MIN(howmany(dram_ps + dram_ps * INTERRUPT_DEBT_NS /
					      tuning.epoch_max_ns,
			    PS_PER_NS),
		    PMEMU_LATENCY_MAX_NS);
	tuning.calibration.dram_latency_ps = dram_ps;
	tuning.calibration.stall_per_miss_ps = pair->stall_per_miss_ps;
	tuning.broken_signals = timing->broken_signals;
	return pmemu_client_set(timing->client, &timing->target.selector,
				&tuning, &timing->target, err);
}

/* In ticks of the TSC. */
static double time_stride(struct pmemu_chase *chase)
{
	double ticks[BASE_STRIDES];
	u64 last = run_until(chase, 0);

	for (int i = 0; i < BASE_STRIDES; i++) {
		u64 now = run_until(chase, STRIDE_STEPS);

		ticks[i] = now - last;
		last = now;
	}
	return pmemu_summarize(ticks, BASE_STRIDES).median;
}

/* Adds to costs_ns while the chase is cold, and returns their new number. */
static size_t time_gaps(struct pmemu_chase *chase, double extra_ns,
			double *costs_ns, size_t count)
{
	double tsc_per_ns = pmemu_tsc_per_ns(), stride = time_stride(chase);
	u64 gap = stride + tsc_per_ns * INTERRUPT_DEBT_NS / 3;
	u64 last = run_until(chase, 0), steps = 0;
	bool since_gap = false;

	while (count < INTERRUPTS && chase->cold_steps) {
		u64 now = run_until(chase, STRIDE_STEPS);

		steps += STRIDE_STEPS;
		if (now - last > gap) {
			/* The module hides its own time only in a debt. */
			if (since_gap &&
			    steps * extra_ns > INTERRUPT_DEBT_NS / 2)
				costs_ns[count++] = (now - last - stride) /
							    tsc_per_ns -
						    steps * extra_ns;
			since_gap = true;
			steps = 0;
		}
		last = now;
	}
	return count;
}

/*
 * A slowed chase stands still at each interrupt. With the cost set to 0, what
 * that gap takes beyond the debt of the steps before it is the part of an
 * interrupt that the module cannot time.
 */
int pmemu_time_interrupt(struct pmemu_timing *timing, struct pmemu_chase *chase,
			 const struct pmemu_node_pair *pair, u32 *cost_ns,
			 struct pmemu_error *err)
{
	const struct pmemu_tuning *tuning = &timing->target.tuning;
	double costs_ns[INTERRUPTS], extra_ns;
	size_t count = 0;

	if (slow_down(timing, pair, err))
		return -1;
	extra_ns = (double)pmemu_extra_ps(tuning->device.read_latency_ns,
					  &tuning->calibration) /
		   PS_PER_NS;
	do {
		pmemu_chase_chill(chase, chase->size / PMEMU_CHASE_STRIDE / 2);
		count = time_gaps(chase, extra_ns, costs_ns, count);
		if (pmemu_timing_refresh(timing, err))
			return -1;
		if (!timing->target.accounts.computed_ns)
			return pmemu_fail(
				err, ENODEV,
				"the counters do not count: they saw no misses in a pointer chase; " PMEMU_PASS_PMU_THROUGH);
	} while (count < INTERRUPTS_LEAST && !is_late(timing));

	/* With epochs too long to see, their interrupts cost next to nothing. */
	*cost_ns = 0;
	if (count < INTERRUPTS_LEAST)
		return 0;
	/* The median of the shorter half. */
	pmemu_summarize(costs_ns, count);
	*cost_ns = round_within(pmemu_summarize(costs_ns, count / 2).median,
				PMEMU_INTERRUPT_COST_MAX_NS);
	return 0;
}
