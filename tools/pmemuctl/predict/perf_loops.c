// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/predict/perf_loops.h"

#include <errno.h>
#include <sys/param.h>

#include "tools/lib/base/samples.h"
#include "tools/lib/trial/judge.h"

#define MAX_ROUND_STEPS 65536
#define ROUNDS 24
#define ATTEMPTS 3
#define QUIET 0.05

static u64 steps_of(const struct perf_trial *trial, enum pmemu_loop loop)
{
	if (trial->chase)
		return MIN(pmemu_chase_round_steps(trial->chase),
			   MAX_ROUND_STEPS);
	return pmemu_loop_steps(loop);
}

static int count_loop(const struct pmemu_perf_group *group,
		      const struct perf_trial *trial, enum pmemu_loop loop,
		      struct pmemu_perf_totals *grown, struct pmemu_error *err)
{
	u64 steps = steps_of(trial, loop);
	struct pmemu_perf_totals before;

	if (pmemu_perf_group_read(group, &before, err))
		return -1;
	if (trial->chase)
		pmemu_chase_run(trial->chase, steps);
	else
		pmemu_loop_run(trial->loops, loop, steps);
	if (pmemu_perf_group_read(group, grown, err))
		return -1;
	grown->ref_cycles -= before.ref_cycles;
	grown->counts.cycles -= before.counts.cycles;
	grown->counts.busy_ps -= before.counts.busy_ps;
	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		grown->counts.signal[i] -= before.counts.signal[i];
	if (!grown->counts.cycles || !grown->counts.busy_ps)
		return pmemu_fail(
			err, ENODEV,
			"the counter of cycles is dead: it stayed at 0");
	return 0;
}

static int count_once(const struct perf_trial *trial, enum pmemu_loop loop,
		      struct pmemu_perf_totals *grown, struct pmemu_error *err)
{
	struct pmemu_perf_group group;
	int status;

	if (pmemu_perf_group_open(&group, &trial->request, trial->type, 0, err))
		return -1;
	pmemu_loop_prime(trial->loops, loop);
	status = count_loop(&group, trial, loop, grown, err);
	pmemu_perf_group_close(&group);
	return status;
}

int trial_fit(const struct perf_trial *trial, struct pmemu_error *err)
{
	struct pmemu_perf_totals grown;

	if (count_once(trial, PMEMU_LOOP_CHASE, &grown, err))
		return -1;
	if (trial->request.ref_cycles && !grown.ref_cycles)
		return pmemu_fail(err, ENODEV, "reference cycles stay at 0");
	return 0;
}

int trial_signal(const struct perf_trial *trial, enum pmemu_signal signal,
		 struct pmemu_error *err)
{
	const char *name =
		pmemu_cpu_event(trial->request.cpu, trial->type, signal)->name;
	struct pmemu_evidence evidence = { .signals = BIT(signal) };
	struct pmemu_finding findings[PMEMU_NR_SIGNALS];
	struct perf_trial alone = *trial;

	alone.request.signals = evidence.signals;
	alone.request.kernel_signals = false;
	for (int loop = 0; loop < PMEMU_NR_LOOPS; loop++) {
		struct pmemu_perf_totals grown;

		if (!pmemu_evidence_needs(&evidence, loop))
			continue;
		if (count_once(&alone, loop, &grown, err))
			return pmemu_error_prefix(
				err, "%s cannot be counted: ", name);
		evidence.loop[loop].steps = pmemu_loop_steps(loop);
		evidence.loop[loop].user_ns = grown.counts.busy_ps / PS_PER_NS;
		evidence.loop[loop].signal[signal] =
			grown.counts.signal[signal];
	}
	if (!pmemu_evidence_judge(&evidence, findings))
		return 0;
	findings[signal].core_type = trial->type;
	err->code = ENODEV;
	pmemu_finding_describe(&findings[signal], signal, name, err->message,
			       sizeof(err->message));
	return -1;
}

static int measure_rounds(const struct pmemu_perf_group *group,
			  const struct perf_trial *trial,
			  enum pmemu_model_id model, struct chase_step *step,
			  struct pmemu_error *err)
{
	u64 steps = steps_of(trial, PMEMU_LOOP_CHASE);
	double latency_ps[ROUNDS], stall_ps[ROUNDS], cycle_ps[ROUNDS],
		median_ps;

	*step = (struct chase_step){};
	for (int round = 0; round < ROUNDS; round++) {
		struct pmemu_perf_totals grown;
		const struct pmemu_counts *counts = &grown.counts;

		if (count_loop(group, trial, PMEMU_LOOP_CHASE, &grown, err))
			return -1;
		latency_ps[round] = (double)counts->busy_ps / steps;
		cycle_ps[round] = (double)counts->busy_ps / counts->cycles;
		stall_ps[round] = cycle_ps[round] *
				  pmemu_model_load_stalls(model, counts) /
				  steps;
		for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
			step->signal[i] += (double)counts->signal[i] / steps /
					   ROUNDS;
	}
	step->cycle_ps = pmemu_summarize(cycle_ps, ROUNDS).median;
	/* Other programs only ever add time, so the faster half is the truer. */
	median_ps = pmemu_summarize(latency_ps, ROUNDS).median;
	step->latency_ps = pmemu_summarize(latency_ps, ROUNDS / 2).median;
	step->noise = median_ps / step->latency_ps - 1;
	pmemu_summarize(stall_ps, ROUNDS);
	step->stall_ps = !(trial->request.signals & PMEMU_LOAD_STALL_SIGNALS) ?
				 step->latency_ps :
				 pmemu_summarize(stall_ps, ROUNDS / 2).median;
	return 0;
}

int trial_measure(const struct perf_trial *trial, enum pmemu_model_id model,
		  struct chase_step *step, struct pmemu_error *err)
{
	struct pmemu_perf_group group;
	int status;

	if (pmemu_perf_group_open(&group, &trial->request, trial->type, 0, err))
		return -1;
	status = measure_rounds(&group, trial, model, step, err);
	for (int i = 1; !status && i < ATTEMPTS && step->noise > QUIET; i++) {
		struct chase_step again;

		status = measure_rounds(&group, trial, model, &again, err);
		if (!status &&
		    again.latency_ps < step->latency_ps * (1 + QUIET))
			*step = again;
	}
	pmemu_perf_group_close(&group);
	if (!status && trial->chase)
		step->stream_depth_pct = pmemu_chase_stream_depth_pct(
			trial->chase, step->latency_ps);
	return status;
}
